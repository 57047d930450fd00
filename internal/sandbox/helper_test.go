package sandbox_test

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	cc "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
	"github.com/aws/smithy-go"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

const (
	bucket   = "AWS::S3::Bucket"
	logGroup = "AWS::Logs::LogGroup"
	region   = sandbox.DefaultRegion
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

func config(s *sandbox.Server, region string) aws.Config {
	return aws.Config{
		Region: region, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
		BaseEndpoint: aws.String("http://127.0.0.1:9"), HTTPClient: &http.Client{Transport: s.Transport()},
		Retryer: func() aws.Retryer { return aws.NopRetryer{} },
	}
}

// client is the real SDK over a sandbox, for one type. It does not retry.
type client struct {
	testing.TB
	server   *sandbox.Server
	api      *cc.Client
	typeName string
}

func connect(tb testing.TB, typeName string, opts sandbox.Options) client {
	s := sandbox.New(opts)
	return client{tb, s, cc.NewFromConfig(config(s, region)), typeName}
}

func (c client) of(typeName string) client {
	c.typeName = typeName
	return c
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func (c client) createWith(desired, token string) (*types.ProgressEvent, error) {
	out, err := c.api.CreateResource(context.Background(), &cc.CreateResourceInput{TypeName: &c.typeName, DesiredState: &desired, ClientToken: optional(token)})
	if err != nil {
		return nil, err
	}
	return out.ProgressEvent, nil
}

func (c client) create(desired string) (*types.ProgressEvent, error) {
	return c.createWith(desired, "")
}

func (c client) update(id, patch string) (*types.ProgressEvent, error) {
	out, err := c.api.UpdateResource(context.Background(), &cc.UpdateResourceInput{TypeName: &c.typeName, Identifier: &id, PatchDocument: &patch})
	if err != nil {
		return nil, err
	}
	return out.ProgressEvent, nil
}

func (c client) delete(id string) (*types.ProgressEvent, error) {
	out, err := c.api.DeleteResource(context.Background(), &cc.DeleteResourceInput{TypeName: &c.typeName, Identifier: &id})
	if err != nil {
		return nil, err
	}
	return out.ProgressEvent, nil
}

func (c client) status(e *types.ProgressEvent) (*types.ProgressEvent, error) {
	out, err := c.api.GetResourceRequestStatus(context.Background(), &cc.GetResourceRequestStatusInput{RequestToken: e.RequestToken})
	if err != nil {
		return nil, err
	}
	return out.ProgressEvent, nil
}

func (c client) cancel(e *types.ProgressEvent) (*types.ProgressEvent, error) {
	out, err := c.api.CancelResourceRequest(context.Background(), &cc.CancelResourceRequestInput{RequestToken: e.RequestToken})
	if err != nil {
		return nil, err
	}
	return out.ProgressEvent, nil
}

func (c client) get(id string) (*document.Node, error) {
	out, err := c.api.GetResource(context.Background(), &cc.GetResourceInput{TypeName: &c.typeName, Identifier: &id})
	if err != nil {
		return nil, err
	}
	return document.ParseJSON(*out.ResourceDescription.Properties)
}

func (c client) page(model, token string) (ids []string, next string, err error) {
	out, err := c.api.ListResources(context.Background(), &cc.ListResourcesInput{TypeName: &c.typeName, ResourceModel: optional(model), NextToken: optional(token)})
	if err != nil {
		return nil, "", err
	}
	for _, d := range out.ResourceDescriptions {
		ids = append(ids, *d.Identifier)
	}
	return ids, aws.ToString(out.NextToken), nil
}

func (c client) list(model string) (all []string) {
	c.Helper()
	for token := ""; ; {
		ids, next, err := c.page(model, token)
		if err != nil {
			c.Fatal(err)
		}
		all = append(all, ids...)
		if next == "" {
			return all
		}
		token = next
	}
}

func (c client) read(id string) *document.Node {
	c.Helper()
	properties, err := c.get(id)
	if err != nil {
		c.Fatal(err)
	}
	return properties
}

func (c client) mustAccept(e *types.ProgressEvent, err error) *types.ProgressEvent {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
	return e
}

// wait polls a request to its end.
func (c client) wait(e *types.ProgressEvent, err error) *types.ProgressEvent {
	c.Helper()
	e = c.mustAccept(c.status(c.mustAccept(e, err)))
	for strings.HasSuffix(string(e.OperationStatus), "IN_PROGRESS") {
		time.Sleep(10 * time.Millisecond)
		e = c.mustAccept(c.status(e))
	}
	return e
}

// mustSucceed returns the identifier of a request that must succeed.
func (c client) mustSucceed(e *types.ProgressEvent, err error) string {
	c.Helper()
	e = c.wait(e, err)
	if e.OperationStatus != types.OperationStatusSuccess {
		c.Fatalf("%s %s: %s", e.OperationStatus, e.ErrorCode, aws.ToString(e.StatusMessage))
	}
	return *e.Identifier
}

// errorText is "Code: message" for an exception, and "" for no error.
func errorText[T any](_ T, err error) string {
	var e smithy.APIError
	if errors.As(err, &e) {
		return e.ErrorCode() + ": " + e.ErrorMessage()
	} else if err != nil {
		return err.Error()
	}
	return ""
}

func wantPrefix(tb testing.TB, got, want string) {
	tb.Helper()
	if !strings.HasPrefix(got, want) || (want == "" && got != "") {
		tb.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantEqual[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("got  %v\nwant %v", got, want)
	}
}

func schemasFrom(all map[string]*schema.Type) func(string) (*schema.Type, error) {
	return func(name string) (*schema.Type, error) { return all[name], nil }
}

//go:embed testdata/widget.json
var widgetSchema string

// widgets connects to a sandbox that has one made-up type with every kind of property.
func widgets(tb testing.TB, opts sandbox.Options) client {
	tb.Helper()
	typ := testenv.Schema(tb, widgetSchema, schema.Folder)
	opts.Schemas = schemasFrom(map[string]*schema.Type{typ.Name: typ})
	return connect(tb, typ.Name, opts)
}

func (c client) seed(id, properties string) {
	c.Helper()
	if err := c.server.Seed(region, sandbox.Resource{Type: c.typeName, Identifier: id, Properties: testenv.Doc(c, properties)}); err != nil {
		c.Fatal(err)
	}
}

// outcome is a request's status, with its code and message if it has them.
func outcome(e *types.ProgressEvent) string {
	return strings.TrimSpace(fmt.Sprint(e.OperationStatus, " ", e.ErrorCode, " ", aws.ToString(e.StatusMessage)))
}
