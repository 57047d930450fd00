package cloud

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// clockWatcher learns from the Date of each answer how far this computer's clock is off.
// The SDK corrects its signatures, so a wrong clock shows in no other way.
type clockWatcher struct {
	aws.HTTPClient
	skew *atomic.Int64
}

func (w clockWatcher) Do(request *http.Request) (*http.Response, error) {
	response, err := w.HTTPClient.Do(request)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		w.skew.Store(int64(time.Until(date)))
	}
	return response, nil
}

// Now is the time by the service's clock, to about a second, once any call has been answered.
func (c *Client) Now() time.Time { return time.Now().Add(time.Duration(c.skew.Load())) }
