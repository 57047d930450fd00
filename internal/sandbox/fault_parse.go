package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccctl/internal/diag"
)

func faultKinds() []string {
	return []string{
		string(Exception), string(Hang), string(LostReply), string(Failed), string(Pending), string(Slow),
		string(RetryAfter), string(ReadLag), string(EmptyPage), string(RepeatToken), string(Shuffle),
		string(InUse), string(RoleLag), string(NameTaken), string(Siblings), string(Respell), string(Realistic),
	}
}

// settings lists the keys that a fault of this kind takes.
func (k FaultKind) settings() []string {
	if k == Realistic {
		return []string{"type", "region"}
	}
	own := map[FaultKind][]string{
		Exception:  {"code", "status", "message"},
		Failed:     {"code", "leave", "hook", "message"},
		Slow:       {"for"},
		RetryAfter: {"for"},
		ReadLag:    {"reads"},
		RoleLag:    {"for"},
	}
	return append([]string{"op", "type", "id", "region", "skip", "every", "count"}, own[k]...)
}

// ParseFault reads KIND[,KEY=VALUE]..., such as error,code=AccessDenied,op=list,count=2.
// A message may hold commas, so it must come last.
func ParseFault(text string) (Fault, error) {
	head, message, hasMessage := strings.Cut(strings.TrimSpace(text), ",message=")
	fields := strings.Split(head, ",")
	if hasMessage {
		fields = append(fields, "message="+message)
	}
	f := Fault{Kind: FaultKind(fields[0])}
	if err := f.parse(fields[1:]); err != nil {
		return Fault{}, fmt.Errorf("bad fault %q: %w", text, err)
	}
	return f, nil
}

func (f *Fault) parse(fields []string) error {
	if !slices.Contains(faultKinds(), string(f.Kind)) {
		return unknownNameError("kind", string(f.Kind), faultKinds())
	}
	for _, field := range fields {
		key, value, _ := strings.Cut(strings.TrimLeft(field, " "), "=")
		if !slices.Contains(f.Kind.settings(), key) {
			return unknownNameError("setting", key, f.Kind.settings())
		}
		if value == "" && key != "leave" {
			return fmt.Errorf("%s has no value", key)
		}
		if err := f.set(key, value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case (f.Kind == Slow || f.Kind == RetryAfter) && f.For <= 0:
		return errors.New("it needs a time, such as for=5s")
	case f.For < 0:
		return errors.New("for: the time must not be negative")
	case f.Kind == EmptyPage && f.Every < 2 && f.Count == 0:
		return errors.New("the listing would never end; add every=2 or count=N")
	}
	return nil
}

func (f *Fault) set(key, value string) (err error) {
	texts := map[string]*string{
		"id": &f.Identifier, "region": &f.Region, "code": &f.Code, "hook": &f.Hook, "message": &f.Message,
	}
	numbers := map[string]*int{"skip": &f.Skip, "every": &f.Every, "count": &f.Count, "reads": &f.Reads}
	switch key {
	case "op":
		return f.setOperations(value)
	case "type":
		f.Type = value
		if strings.Count(value, "::") < 2 && !strings.Contains(value, "*") {
			return errors.New("give a whole name, such as AWS::S3::Bucket, or a pattern with *")
		}
		_, err = path.Match(value, "")
	case "for":
		f.For, err = time.ParseDuration(value)
	case "leave":
		f.Leave = value != "false"
		if f.Leave && value != "" && value != "true" {
			return errors.New("give true or false")
		}
	case "status":
		f.Status, _ = strconv.Atoi(value)
		if f.Status < 400 || f.Status > 599 {
			return errors.New("give a number from 400 to 599")
		}
	case "skip", "every", "count", "reads":
		n, err := strconv.Atoi(value)
		inRange := n > 0 || (n == 0 && key == "skip")
		if err != nil || !inRange {
			return fmt.Errorf("%q is not a positive number", value)
		}
		*numbers[key] = n
	default:
		*texts[key] = value
	}
	return err
}

// setOperations reads names joined by +, each an API operation or its short form.
func (f *Fault) setOperations(value string) error {
	short := map[string]string{
		OpCreate: "create", OpGet: "get", OpUpdate: "update", OpDelete: "delete", OpList: "list", OpStatus: "status",
		OpCancel: "cancel", OpRequests: "requests", OpDescribeType: "describe", OpIdentity: "identity",
	}
	_, possible := f.Kind.operations()
	for name := range strings.SplitSeq(value, "+") {
		i := slices.IndexFunc(possible, func(op string) bool {
			return strings.EqualFold(name, op) || strings.EqualFold(name, cmp.Or(short[op], op))
		})
		if i < 0 {
			names := make([]string, len(possible))
			for i, op := range possible {
				names[i] = cmp.Or(short[op], op)
			}
			return unknownNameError("operation", name, names)
		}
		f.Operations = append(f.Operations, possible[i])
	}
	return nil
}

func unknownNameError(what, name string, names []string) error {
	if near, ok := diag.Nearest(name, names); ok {
		return fmt.Errorf("there is no %s %q; did you mean %q?", what, name, near)
	}
	return fmt.Errorf("there is no %s %q here; choose from %s", what, name, strings.Join(names, ", "))
}
