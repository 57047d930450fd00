package sandbox_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

// replay repeats one of LocalStack's tests, which were recorded against AWS.
type replay struct {
	*testing.T
	server   *sandbox.Server
	now      time.Time
	recorded *document.Node // the answers that have not been compared yet
}

type input map[string]any

// call sends one call, compares its answer with the recording under key if there is one, and returns the request token.
func (r *replay) call(key, operation string, in input) string {
	r.Helper()
	body, _ := json.Marshal(in)
	w := post(r.server, operation, region, string(body))
	got := testenv.Doc(r, w.Body.String())
	token := got.Get("ProgressEvent").Get("RequestToken").Scalar()
	if key == "" {
		return token
	}
	want := r.recorded.Get(key)
	r.recorded.Delete(key)
	if status := want.Get("ResponseMetadata").Get("HTTPStatusCode"); status != nil {
		wantEqual(r, fmt.Sprint(w.Code), status.Text)
	}
	want.Delete("ResponseMetadata")
	if _, code, failed := strings.Cut(got.Get("__type").Scalar(), "#"); failed {
		got.Delete("__type")
		got.Set("Code", document.NewString(code))
		want = want.Get("Error")
	}
	wantEqual(r, normalize(got), normalize(want))
	return token
}

// normalize makes the replacements that the recorder made. The handler's own words,
// which differ from type to type, are the one thing left out.
func normalize(answer *document.Node) string {
	answer.Walk(func(p document.Path, n *document.Node) bool {
		switch last := strings.Join(p[max(len(p)-1, 0):], ""); {
		case last == "EventTime" || last == "RetryAfter" || last == "StatusMessage":
			*n = *document.NewString(last)
		case last == "Properties" && n.Is(document.String):
			_ = n.UnmarshalJSON([]byte(n.Text)) // if it fails, so does the comparison
		}
		return true
	})
	text := answer.Canonical()
	for _, r := range [][2]string{
		{`[0-9a-f-]{36}|<request-token:\d>|\buuid\b`, "TOKEN"}, {`bucket-[a-z0-9]+|<identifier:\d>`, "NAME"},
		{`<region>`, region}, {`<partition>`, "aws"}, {`<client-token`, "client"}, {`FAILED: .* \(Handler`, "FAILED: (Handler"},
	} {
		text = regexp.MustCompile(r[0]).ReplaceAllString(text, r[1])
	}
	return text
}

func (r *replay) create(key, desired string) string {
	r.Helper()
	return r.call(key, sandbox.OpCreate, input{"TypeName": bucket, "DesiredState": desired})
}

func (r *replay) later(key, operation, token string) {
	r.Helper()
	r.now = r.now.Add(time.Minute)
	r.call(key, operation, input{"RequestToken": token})
}

func replays() map[string]func(*replay) {
	const named, absent = `{"BucketName":"bucket-a"}`, "AWS::LocalStack::DoesNotExist"
	existing := input{"TypeName": bucket, "Identifier": "bucket-a"}
	cancelLate := func(desired string) func(*replay) {
		return func(r *replay) {
			r.later("cancel_in_success_exc", sandbox.OpCancel, r.create("create_response", desired))
		}
	}
	return map[string]func(*replay){
		"test_cancel_edge_cases": cancelLate(named), "test_cancel_edge_cases[SUCCESS]": cancelLate(named), "test_cancel_edge_cases[FAIL]": cancelLate(`{}`),
		"test_lifecycle": func(r *replay) {
			r.later("get_status_response", sandbox.OpStatus, r.create("create_response", named))
			r.call("get_response", sandbox.OpGet, existing)
			r.later("get_request_status_response_postdelete", sandbox.OpStatus, r.call("delete_response", sandbox.OpDelete, existing))
			r.call("res_not_found_exc", sandbox.OpGet, existing)
		},
		"test_api_exceptions": func(r *replay) {
			r.call("create_nonexistingtype", sandbox.OpCreate, input{"TypeName": absent, "DesiredState": "{}"})
			r.call("delete_nonexistingtype", sandbox.OpDelete, input{"TypeName": absent, "Identifier": "a"})
			r.call("get_nonexistingtype", sandbox.OpGet, input{"TypeName": absent, "Identifier": "a"})
			r.call("update_nonexistingtype", sandbox.OpUpdate, input{"TypeName": absent, "Identifier": "a", "PatchDocument": `[{"op":"remove","path":"/A"}]`})
			r.call("update_invalidpatchdocument", sandbox.OpUpdate, input{"TypeName": absent, "Identifier": "a", "PatchDocument": "[]"})
			r.call("list_nonexistingtype", sandbox.OpList, input{"TypeName": absent})
			r.call("delete_nonexistingresource", sandbox.OpDelete, existing)
		},
		"test_list_resources": func(r *replay) {
			r.create("", named)
			r.later("", sandbox.OpStatus, r.create("", `{"BucketName":"bucket-b"}`))
			r.call("list_paginated_all_filtered", sandbox.OpList, input{"TypeName": bucket, "MaxResults": 1})
			r.call("list_typenotfound_exc", sandbox.OpList, input{"TypeName": "AWS::DoesNot::Exist"})
		},
		"test_double_create_with_client_token": func(r *replay) {
			r.call("create_response", sandbox.OpCreate, input{"TypeName": bucket, "DesiredState": named, "ClientToken": "client"})
			r.call("create_response_duplicate_exc", sandbox.OpCreate, input{"TypeName": bucket, "DesiredState": `{"BucketName":"bucket-b"}`, "ClientToken": "client"})
		},
		"test_create_exceptions": func(r *replay) {
			r.later("", sandbox.OpStatus, r.create("create_response", named))
			r.later("duplicate_post_wait_response", sandbox.OpStatus, r.create("create_duplicate_response", named))
			r.later("missing_post_wait_response", sandbox.OpStatus, r.create("create_missingproperty_response", `{}`))
			r.create("create_extra_property_exc", `{"BucketName":"bucket-c","BucketSomething":"a"}`)
		},
		"test_create_invalid_desiredstate": func(r *replay) {
			r.create("create_invalid_state_exc_invalid_field", `{"DOESNOTEXIST":"a"}`)
			r.create("create_invalid_state_exc_invalid_type", `{"BucketName":true}`)
		},
		"test_update": func(r *replay) {
			r.later("", sandbox.OpStatus, r.create("", named))
			r.call("update_createonlyproperty_exc", sandbox.OpUpdate,
				input{"TypeName": bucket, "Identifier": "bucket-a", "PatchDocument": `[{"op":"replace","path":"/BucketName","value":"bucket-b"}]`})
		},
		"test_invalid_request_token_exc": func(r *replay) {
			r.later("get_token_not_found", sandbox.OpStatus, "DOESNOTEXIST")
			r.later("cancel_token_not_found", sandbox.OpCancel, "DOESNOTEXIST")
		},
		"test_list_request_status": func(r *replay) {
			r.create("create_bucket_resource", named)
			for key, operation := range map[string]string{"list_requests_response_filtered": "CREATE", "list_requests_response_filtered_update": "UPDATE"} {
				r.call(key, sandbox.OpRequests, input{"ResourceRequestStatusFilter": input{"Operations": []string{operation}}})
			}
		},
		"test_cancel_request": func(r *replay) {
			token := r.create("create_response", named)
			r.call("", sandbox.OpCancel, input{"RequestToken": token})
			r.later("cancel_request_status", sandbox.OpStatus, token)
			r.later("cancel_again_response", sandbox.OpCancel, token)
		},
	}
}

func TestAnswersMatchTheRecordings(t *testing.T) {
	text := testenv.File(t, testenv.Corpus(t, "recorded/localstack/test_cloudcontrol_api.snapshot.json"))
	answers := 0
	for _, test := range testenv.Doc(t, text).Members() {
		name := test.Key[strings.LastIndex(test.Key, ":")+1:]
		answers += len(test.Value.Get("recorded-content").Fields)
		t.Run(name, func(t *testing.T) {
			r := &replay{T: t, now: time.Now(), recorded: test.Value.Get("recorded-content")}
			r.server = sandbox.New(sandbox.Options{Delay: time.Second, Now: func() time.Time { return r.now }})
			if run := replays()[name]; run != nil {
				run(r)
			}
			wantEqual(t, fmt.Sprint("not compared: ", r.recorded.Keys()), "not compared: []")
		})
	}
	t.Logf("%d recorded answers", answers)
	wantEqual(t, answers, 40)
}
