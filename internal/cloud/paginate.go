package cloud

import (
	"fmt"
	"hash/maphash"
	"iter"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// maxEmptyPages in a row are taken for a listing that will never end.
const maxEmptyPages = 2000

// fetchPage gets the page for a token, which is nil for the first.
type fetchPage[T any] func(token *string) (page []T, next *string, e *Error)

// paginate follows next tokens to the end. It keeps only hashes, so memory does
// not grow with the size of tokens or pages.
func paginate[T any](spec callSpec, key func(T) string, fetch fetchPage[T]) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		incomplete := func(message string) {
			yield(nil, &Error{Kind: fail.Partial, Action: spec.action(), Message: message})
		}
		seed := maphash.MakeSeed()
		pageOf := map[uint64]uint64{} // a token, and the page that it came with
		var token *string
		emptyPages := 0
		for {
			page, next, e := fetch(token)
			if e != nil {
				yield(nil, e)
				return
			}
			var pageHash uint64
			for _, item := range page {
				pageHash += maphash.String(seed, key(item))
			}
			token = optional(aws.ToString(next))
			tokenHash := maphash.String(seed, aws.ToString(token))
			earlier, repeatedToken := pageOf[tokenHash]
			pageOf[tokenHash] = pageHash
			repeatedPage := repeatedToken && earlier == pageHash
			emptyPages++
			if len(page) > 0 {
				emptyPages = 0
				if !repeatedPage && !yield(page, nil) {
					return
				}
			}
			switch {
			case token == nil:
				return
			case repeatedToken:
				incomplete("the service repeated a page token, so the listing may be incomplete")
				return
			case emptyPages == maxEmptyPages:
				incomplete(fmt.Sprintf("gave up after %d empty pages in a row", emptyPages))
				return
			}
		}
	}
}
