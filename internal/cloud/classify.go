package cloud

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// retryClass sorts failed attempts by how they are retried.
type retryClass int

const (
	notRetryable       retryClass = iota // an answer that asking again would not change
	throttled                            // refused for now
	transient                            // a server error, or a reply that was lost or garbled
	noResponse                           // no answer within the timeout
	unreachable                          // no connection, so nothing was sent
	handlerFailed                        // the type's handler failed, perhaps only this once
	credentialsExpired                   // the credentials or the signature are out of date
	numRetryClasses
)

// The error codes of two of the classes.
var (
	handlerCodes   = []string{"HandlerFailure", "HandlerInternalFailure", "ResourceConflict", "ConcurrentModification"}
	transientCodes = []string{"NetworkFailure", "ServiceInternalError", "RequestTimeout", "ConditionalRequestConflict"}
)

// classify turns an SDK error into an Error. It goes by the error code, since
// the service answers nearly everything with HTTP 400.
func classify(err error) *Error {
	e := &Error{Kind: fail.Failed, cause: err}
	status := 0
	reply, ok := errors.AsType[*smithyhttp.ResponseError](err)
	if ok && reply.Response != nil && reply.Response.Response != nil {
		status = reply.HTTPStatusCode()
	}
	api, ok := errors.AsType[smithy.APIError](err)
	if ok && api.ErrorCode() != "" && api.ErrorCode() != "UnknownError" {
		e.fromException(api, status)
		return e
	}
	if status == 0 || errors.Is(err, context.DeadlineExceeded) {
		e.fromTransport(err)
		return e
	}
	e.Message = fmt.Sprintf("the endpoint answered HTTP %d with a body that is not the service's", status)
	switch {
	case status == http.StatusTooManyRequests:
		e.class = throttled
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		e.Kind = fail.Denied
	case status < http.StatusMultipleChoices || status == http.StatusRequestTimeout || isServerError(status):
		e.class, e.maybeDelivered = transient, true
	}
	return e
}

func isServerError(status int) bool {
	return status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

func (e *Error) fromException(api smithy.APIError, status int) {
	e.Code = strings.TrimSuffix(api.ErrorCode(), "Exception")
	e.Message = api.ErrorMessage()
	e.Kind = kindOfCode(e.Code)
	inner, text := unwrapHandler(e.Message)
	if inner != "" {
		e.Message = text
		if e.Kind == fail.Failed {
			e.Kind = kindOfCode(inner)
		}
	}
	_, throttle := retry.DefaultThrottleErrorCodes[api.ErrorCode()]
	switch {
	case throttle || inner == "Throttling" || status == http.StatusTooManyRequests:
		e.class = throttled
		e.Hint = "the account is being throttled; try again later, or with a lower --concurrency"
	case isExpiry(e.Code, e.Message):
		e.Kind = fail.Denied
		e.class = credentialsExpired
	case e.Kind != fail.Failed: // not found or denied, which a retry would not change
	case slices.Contains(handlerCodes, e.Code):
		e.class = handlerFailed
	case slices.Contains(transientCodes, e.Code) || isServerError(status):
		e.class, e.maybeDelivered = transient, true
	}
}

func isExpiry(code, message string) bool {
	switch code {
	case "ExpiredToken", "RequestExpired", "RequestTimeTooSkewed", "TokenRefreshRequired":
		return true
	}
	return strings.HasPrefix(message, "Signature expired") || strings.HasPrefix(message, "Signature not yet current")
}

// kindOfCode serves exceptions and the codes of FAILED requests alike.
func kindOfCode(code string) fail.Kind {
	switch code {
	case "NotFound", "ResourceNotFound", CodeNoRequest:
		return fail.NotFound
	case "AccessDenied", "InvalidCredentials", "UnrecognizedClient", "InvalidClientTokenId", "InvalidSignature",
		"SignatureDoesNotMatch", "IncompleteSignature", "MissingAuthenticationToken", "InvalidToken", "NotAuthorized":
		return fail.Denied
	}
	return fail.Failed
}

// unwrapHandler takes apart "T Handler returned status FAILED: text
// (HandlerErrorCode: code, RequestToken: token)". Other messages give no code.
func unwrapHandler(message string) (code, text string) {
	at := strings.LastIndex(message, "(HandlerErrorCode: ")
	if at < 0 {
		return "", message
	}
	text = strings.TrimSpace(message[:at])
	if _, after, ok := strings.Cut(text, "Handler returned status FAILED: "); ok {
		text = after
	}
	code, _, _ = strings.Cut(message[at+len("(HandlerErrorCode: "):], ",")
	return strings.TrimRight(code, ") "), text
}

func (e *Error) fromTransport(err error) {
	where := "the endpoint"
	reason := err
	urlErr, isURLError := errors.AsType[*url.Error](err)
	if isURLError {
		where = strings.TrimRight(urlErr.URL, "/")
		reason = urlErr.Err
	}
	netErr, isNetError := errors.AsType[*net.OpError](err)
	dialFailed := isNetError && (netErr.Op == "dial" || netErr.Op == "proxyconnect")
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, sendFailed := errors.AsType[*smithyhttp.RequestSendError](err)
	switch {
	case badCertificate || errors.Is(err, http.ErrSchemeMismatch) || dialFailed:
		e.Code = CodeUnreachable
		e.class = unreachable
		e.Message = fmt.Sprintf("cannot reach %s: %v", where, reason)
		e.Hint = "check the network, the region and any --endpoint-url or AWS_ENDPOINT_URL"
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled):
		e.class, e.maybeDelivered = noResponse, true
		e.Message = "no answer from " + where
	case isURLError || sendFailed:
		e.class, e.maybeDelivered = transient, true
		e.Message = fmt.Sprintf("lost the connection to %s: %v", where, reason)
	default: // the SDK gave up before sending, as over an endpoint that is no URL
		if inner := errors.Unwrap(err); inner != nil {
			reason = inner
		}
		e.Message = reason.Error()
	}
}

// deniedHint names the missing permission, when the message does, and the
// command that lists all that are needed.
func deniedHint(e *Error, verb, typeName string) string {
	if e.badCredentials() {
		return "the credentials were not accepted; check the profile and the AWS_* variables"
	}
	hint := ""
	if _, after, ok := strings.Cut(e.Message, "not authorized to perform"); ok {
		words := strings.Fields(strings.TrimPrefix(after, ":"))
		if len(words) > 0 && strings.Contains(words[0], ":") {
			hint = strings.TrimRight(words[0], ".,") + " is not allowed; "
		}
	}
	if typeName == "" {
		return hint + "to see the permissions that a type needs, run: ccctl policy TYPE"
	}
	if verb == "get" {
		verb = "read"
	}
	return fmt.Sprintf("%sto see the permissions needed, run: ccctl policy %s --ops %s", hint, typeName, verb)
}
