package cloud

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// maxAnswer is well above the largest page that these services give.
const maxAnswer = 16 << 20

// signedCall is one call to a service whose SDK client is not linked.
type signedCall struct {
	service service
	header  http.Header
	body    []byte
	// credentials are the client's own if this is nil.
	credentials aws.CredentialsProvider
	// decode reads a successful answer, and exception any other.
	decode    func(answer []byte) error
	exception func(answer []byte) error
}

// callEC2 calls the action that spec names, and decodes the answer's root element into out.
func (c *Client) callEC2(ctx context.Context, spec callSpec, params url.Values, out any) *Error {
	call := queryCall(spec.name, "2016-11-15", params, out)
	call.service = ec2Service
	call.exception = ec2Exception
	return c.callSigned(ctx, spec, call)
}

// callCloudFormation is callEC2 for CloudFormation.
func (c *Client) callCloudFormation(ctx context.Context, spec callSpec, params url.Values, out any) *Error {
	return c.callSigned(ctx, spec, cloudFormationCall(spec, params, out))
}

func cloudFormationCall(spec callSpec, params url.Values, out any) signedCall {
	call := queryCall(spec.name, "2010-05-15", params, out)
	call.service = cloudFormationService
	call.exception = queryException
	return call
}

// queryCall is a call in the query protocol. It leaves out the parameters that are empty.
func queryCall(action, version string, params url.Values, out any) signedCall {
	form := url.Values{"Action": {action}, "Version": {version}}
	maps.Copy(form, params)
	maps.DeleteFunc(form, func(_ string, values []string) bool { return values[0] == "" })
	return signedCall{
		header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		body:   []byte(form.Encode()),
		decode: func(answer []byte) error { return decodeQueryAnswer(action, answer, out) },
	}
}

// decodeQueryAnswer refuses other XML, such as a proxy's page, which would read as an empty list.
func decodeQueryAnswer(action string, answer []byte, out any) error {
	var root struct{ XMLName xml.Name }
	if err := xml.Unmarshal(answer, &root); err != nil {
		return err
	}
	if root.XMLName.Local != action+"Response" {
		return fmt.Errorf("the answer is a <%s>", root.XMLName.Local)
	}
	return xml.Unmarshal(answer, out)
}

func queryException(answer []byte) error {
	var body struct {
		Error struct{ Code, Message string }
	}
	if err := xml.Unmarshal(answer, &body); err != nil {
		return err
	}
	return &smithy.GenericAPIError{Code: body.Error.Code, Message: body.Error.Message}
}

func ec2Exception(answer []byte) error {
	var body struct {
		Code    string `xml:"Errors>Error>Code"`
		Message string `xml:"Errors>Error>Message"`
	}
	if err := xml.Unmarshal(answer, &body); err != nil {
		return err
	}
	return &smithy.GenericAPIError{Code: body.Code, Message: body.Message}
}

// callJSON calls the operation that spec names, in the AWS JSON 1.1 protocol.
func (c *Client) callJSON(ctx context.Context, spec callSpec, s service, in, out any) *Error {
	body, err := json.Marshal(in)
	if err != nil {
		return invalid("%s: %v", spec.action(), err)
	}
	return c.callSigned(ctx, spec, signedCall{
		service: s,
		header: http.Header{
			"Content-Type": {"application/x-amz-json-1.1"},
			"X-Amz-Target": {s.target + "." + spec.name},
		},
		body:      body,
		decode:    func(answer []byte) error { return json.Unmarshal(answer, out) },
		exception: jsonException,
	})
}

func jsonException(answer []byte) error {
	var body struct {
		Type    string `json:"__type"`
		Message string
	}
	if err := json.Unmarshal(answer, &body); err != nil {
		return err
	}
	code := body.Type[strings.LastIndex(body.Type, "#")+1:]
	return &smithy.GenericAPIError{Code: code, Message: body.Message}
}

func (c *Client) callSigned(ctx context.Context, spec callSpec, call signedCall) *Error {
	endpoint, err := c.endpointOf(ctx, call.service)
	if err != nil {
		return invalid("%s: %v", spec.action(), err)
	}
	return c.call(ctx, spec, func(ctx context.Context) error { return c.sendSigned(ctx, endpoint, call) })
}

// sendSigned makes one attempt. Its errors have the SDK's types, so that classify reads them as any other.
func (c *Client) sendSigned(ctx context.Context, endpoint string, call signedCall) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint+"/", bytes.NewReader(call.body))
	if err != nil {
		return err
	}
	request.Header = call.header.Clone()
	if c.cfg.AppID != "" { // CloudTrail shows it
		request.Header.Set("User-Agent", "ccctl app/"+c.cfg.AppID)
	}
	provider := c.cfg.Credentials
	if call.credentials != nil {
		provider = call.credentials
	}
	credentials, err := provider.Retrieve(ctx)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(call.body)
	bodyHash := hex.EncodeToString(sum[:])
	err = v4.NewSigner().SignHTTP(ctx, credentials, request, bodyHash, call.service.name, c.region, c.Now())
	if err != nil {
		return err
	}
	response, err := c.cfg.HTTPClient.Do(request)
	if err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	read := call.decode
	if response.StatusCode != http.StatusOK {
		read = call.exception
	}
	if err := read(answer); err != nil {
		return &smithyhttp.ResponseError{Response: &smithyhttp.Response{Response: response}, Err: err}
	}
	return nil
}
