package cmd

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/complete"
	"ccctl/internal/guard"
)

// completionLimit leaves room for starting and stopping within the 2 s that are promised.
const completionLimit = 1800 * time.Millisecond

func (e *env) completeIdentifiers(_ *cobra.Command, args []string, typed string) []string {
	types, err := e.catalog()
	if err != nil {
		return nil
	}
	name, err := types.Resolve(args[0])
	if err != nil {
		return nil
	}
	ids := e.liveWords("list "+name, func(ctx context.Context, client *cloud.Client) ([]string, error) {
		return wordsOf(client.List(ctx, name, ""), func(r cloud.Resource) string { return r.Identifier })
	})
	return notGiven(complete.Words(ids, typed), args)
}

func (e *env) completeTokens(c *cobra.Command, args []string, typed string) []string {
	var filter cloud.RequestFilter
	if c.Name() == "cancel" {
		filter = cloud.Running()
	}
	// Not cached: the request that is wanted was usually made a moment ago.
	tokens := e.liveWords("", func(ctx context.Context, client *cloud.Client) ([]string, error) {
		return wordsOf(client.ListRequests(ctx, filter), func(r cloud.Request) string { return r.RequestToken })
	})
	return notGiven(complete.Words(tokens, typed), args)
}

// wordsOf gives a word for each item of a listing, as far as any error.
func wordsOf[T any](pages iter.Seq2[[]T, error], word func(T) string) (words []string, err error) {
	for page, err := range pages {
		if err != nil {
			return words, err
		}
		for _, item := range page {
			words = append(words, word(item))
		}
	}
	return words, nil
}

func notGiven(words, args []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(args, word) })
}

// liveWords gives what fetch has found when the limit is reached. Unless
// question is "", the answer is kept briefly for the same caller and place.
func (e *env) liveWords(question string, fetch func(context.Context, *cloud.Client) ([]string, error)) []string {
	ctx, cancel := context.WithTimeout(e.ctx, completionLimit)
	defer cancel()
	client, err := e.client()
	if err != nil {
		return nil
	}
	ask := func() ([]string, error) {
		// A credential process may not heed the context, so the wait has a limit of its own.
		patience, cancel := context.WithTimeout(e.ctx, completionLimit+100*time.Millisecond)
		defer cancel()
		return guard.Interruptibly(patience, func() ([]string, error) { return fetch(ctx, client) })
	}
	if question == "" || e.flags.sandbox || cacheDir() == "" {
		words, _ := ask()
		return words
	}
	key := []string{question, client.Endpoint(), client.Region(), e.flags.profile, e.flags.roleARN, e.flags.account,
		os.Getenv("AWS_PROFILE"), os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_CONFIG_FILE")}
	return complete.Cached(filepath.Join(cacheDir(), "completion-1"), key, ask)
}
