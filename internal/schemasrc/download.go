package schemasrc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// PublishedURL is where AWS publishes a region's schemas.
func PublishedURL(region string) string {
	domain := "amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		domain += ".cn"
	}
	return "https://schema.cloudformation." + region + "." + domain + "/CloudformationSchema.zip"
}

// stallLimit ends a download that has stopped, without hurrying a slow one.
const stallLimit = 30 * time.Second

func download(ctx context.Context, url string, progress func(done, total int64)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %s", stallLimit)) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot download %s: %w", url, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("cannot download %s: the server answered %s", url, response.Status)
	}
	var data bytes.Buffer
	for response.ContentLength <= maxZipSize && data.Len() <= maxZipSize {
		_, err := io.CopyN(&data, response.Body, 16<<10)
		stall.Reset(stallLimit)
		if progress != nil {
			progress(int64(data.Len()), response.ContentLength)
		}
		switch {
		case errors.Is(err, io.EOF):
			return data.Bytes(), nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, fmt.Errorf("cannot download %s: it was cut short after %d bytes", url, data.Len())
		case err != nil:
			return nil, fmt.Errorf("cannot download %s: %w", url, err)
		}
	}
	return nil, errTooBig(url)
}
