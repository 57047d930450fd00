package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"ccctl/internal/sandbox/store"
)

// apiError is an exception of the service. Its message copies AWS's wording.
type apiError struct {
	code, message string
	status        int
}

func (e *apiError) Error() string { return e.message }

func (e *apiError) qualifiedCode() string {
	switch e.code {
	case "ValidationException":
		return "com.amazon.coral.validate#" + e.code
	case "AccessDeniedException", "ExpiredTokenException", "UnrecognizedClientException", "InvalidSignatureException",
		"SerializationException", "UnknownOperationException":
		return "com.amazon.coral.service#" + e.code
	}
	return "com.amazonaws.cloudcontrol#" + e.code
}

// exception has status 400, as AWS's do whatever its service model says.
func exception(code, format string, args ...any) *apiError {
	return &apiError{code, fmt.Sprintf(format, args...), http.StatusBadRequest}
}

func invalid(format string, args ...any) *apiError {
	return exception("ValidationException", format, args...)
}

// internalError reports a failure of the sandbox itself, under a code that no client retries.
func internalError(err error) *apiError {
	if errors.Is(err, store.ErrDamaged) {
		return exception("SandboxException", "%v; start afresh with: ccctl sandbox reset", err)
	}
	return exception("SandboxException", "%v", err)
}

func handlerFailure(code, typeName, text, handlerCode string) *apiError {
	return exception(code, "%s Handler returned status FAILED: %s (HandlerErrorCode: %s, RequestToken: %s)",
		typeName, text, handlerCode, uuid.NewString())
}

func notFoundText(typeName, id string) string {
	return fmt.Sprintf("Resource of type '%s' with identifier '%s' was not found.", typeName, id)
}

func resourceNotFound(typeName, id string) *apiError {
	return handlerFailure("ResourceNotFoundException", typeName, notFoundText(typeName, id), "NotFound")
}

// injectedError builds the exception for a fault of kind Exception.
func injectedError(c *Call, f *Fault) *apiError {
	name := strings.TrimSuffix(cmp.Or(f.Code, "ServiceInternalError"), "Exception")
	e := exception(name+"Exception", "The sandbox was told to fail this call with %s", name)
	switch name {
	case "Throttling":
		e.message = "Rate exceeded"
	case "AccessDenied":
		action := "cloudformation:" + c.Operation
		resource := cloudFormationARN(c.Region, DefaultAccount, "resource/*")
		if c.Operation == OpIdentity {
			action = "sts:" + c.Operation
			resource = "*"
		} else if c.lookup.service != "" {
			action = strings.ToLower(strings.TrimPrefix(c.lookup.service, "Amazon")) + ":" + c.Operation
			resource = "*"
		}
		e.message = fmt.Sprintf(
			"User: %s is not authorized to perform: %s on resource: %s "+
				"because no identity-based policy allows the %[2]s action",
			callerARN(c.Region), action, resource)
	case "ExpiredToken":
		e.message = "The security token included in the request is expired"
	case "UnrecognizedClient":
		e.message = "The security token included in the request is invalid."
	case "ResourceNotFound":
		e = resourceNotFound(c.TypeName, c.Identifier)
	case "ConcurrentOperation":
		e.message = "Concurrent operation found for resource " + c.Identifier
	case "HandlerFailure", "HandlerInternalFailure", "NetworkFailure", "ServiceInternalError":
		e.status = http.StatusBadGateway
	case "InternalFailure", "ConcurrentModification":
		e.status = http.StatusInternalServerError
	case "ServiceUnavailable":
		e.status = http.StatusServiceUnavailable
	}
	if c.query && name != "TypeNotFound" && name != "CFNRegistry" {
		e.code = name // the query protocol's common errors have no suffix
	}
	e.message = cmp.Or(f.Message, e.message)
	e.status = cmp.Or(f.Status, e.status)
	return e
}
