package sandbox

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// isUpload reports whether a request is one of the two that put a local file in S3.
func isUpload(r *http.Request) bool {
	forS3 := strings.Contains(r.Header.Get("Authorization"), "/s3/aws4_request")
	return forS3 && (r.Method == http.MethodHead || r.Method == http.MethodPut)
}

// acceptUpload takes an object for any bucket, and keeps only a template.
func (s *Server) acceptUpload(r *http.Request) (reply, error) {
	if r.Method == http.MethodHead {
		return reply{status: http.StatusNotFound, header: http.Header{}}, nil
	}
	sum := sha256.New()
	if r.Body != nil {
		defer r.Body.Close()
		head, err := io.ReadAll(io.TeeReader(io.LimitReader(r.Body, maxUploadedTemplate), sum))
		if err != nil {
			return reply{}, err
		}
		rest, err := io.Copy(sum, r.Body)
		if err == nil && rest == 0 {
			err = s.keepTemplate(signedRegion(r), r.URL.Path, head)
		}
		if err != nil {
			return reply{}, err
		}
	}
	return reply{status: http.StatusOK, header: http.Header{"Etag": {fmt.Sprintf(`"%x"`, sum.Sum(nil)[:16])}}}, nil
}
