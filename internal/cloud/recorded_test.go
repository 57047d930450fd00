package cloud_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/testenv"
)

// onTheWire undoes what the recorders did to a response: they parsed it, and
// put placeholders or objects where times were.
func onTheWire(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = onTheWire(v[i])
		}
	case map[string]any:
		delete(v, "ResponseMetadata")
		for key, value := range v {
			_, parsed := value.(map[string]any)
			switch {
			case key == "EventTime" || key == "RetryAfter":
				v[key] = 1632506656.706
			case key == "Properties" && parsed:
				text, _ := json.Marshal(value)
				v[key] = string(text)
			default:
				v[key] = onTheWire(value)
			}
		}
	}
	return v
}

func recordedReply(response map[string]any) reply {
	if failure, ok := response["Error"].(map[string]any); ok {
		return exception(failure["Code"].(string), failure["Message"].(string))
	}
	body, _ := json.Marshal(onTheWire(response))
	return reply{body: string(body)}
}

func readRecording(t *testing.T, path string, into any) {
	t.Helper()
	data := regexp.MustCompile(`<([a-z-]+):(\d)>`).ReplaceAll([]byte(testenv.File(t, path)), []byte("$1-$2"))
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatal(err)
	}
}

// localStack returns a function that gives the named responses of one recorded test.
func localStack(t *testing.T, test string) func(keys ...string) []reply {
	var all map[string]struct {
		Content map[string]map[string]any `json:"recorded-content"`
	}
	readRecording(t, testenv.Corpus(t, "recorded/localstack/test_cloudcontrol_api.snapshot.json"), &all)
	return func(keys ...string) (replies []reply) {
		for name, recorded := range all {
			for _, key := range keys {
				if strings.HasSuffix(name, "::"+test) && recorded.Content[key] != nil {
					replies = append(replies, recordedReply(recorded.Content[key]))
				}
			}
		}
		if len(replies) != len(keys) {
			t.Fatalf("%s lacks one of %v", test, keys)
		}
		return replies
	}
}

var (
	createBucket = cloud.Write{Operation: cloud.Create, Type: bucket, Body: `{"BucketName":"identifier-1"}`}
	updateBucket = cloud.Write{Operation: cloud.Update, Type: bucket, Identifier: "identifier-1", Body: `[{"op":"add","path":"/A","value":1}]`}
	deleteBucket = cloud.Write{Operation: cloud.Delete, Type: bucket, Identifier: "identifier-1"}
)

func TestRecordedLifecycle(t *testing.T) {
	recorded := localStack(t, "test_lifecycle")
	synctest.Test(t, func(t *testing.T) {
		c := script(map[string][]reply{
			"CreateResource":           recorded("create_response"),
			"DeleteResource":           recorded("delete_response"),
			"GetResourceRequestStatus": recorded("get_status_response", "get_request_status_response_postdelete"),
			"GetResource":              recorded("get_response", "res_not_found_exc"),
		}).client(t)
		r, err := c.Do(t.Context(), createBucket)
		if err != nil || r.Status != cloud.StatusSuccess || r.Identifier != "identifier-1" || r.Time.Unix() != 1632506656 {
			t.Fatalf("create: %+v, %v", r, err)
		}
		if got, err := c.ReadBack(t.Context(), bucket, r.Identifier); err != nil || !strings.Contains(got.Properties, `"BucketName":"identifier-1"`) {
			t.Errorf("read: %+v, %v", got, err)
		}
		if r, err = c.Do(t.Context(), deleteBucket); err != nil || r.RequestToken != "request-token-2" {
			t.Errorf("delete: %+v, %v", r, err)
		}
		_, err = c.Get(t.Context(), bucket, "identifier-1")
		if e := errorOf(t, err, fail.NotFound); e.Error() != "get AWS::S3::Bucket identifier-1: ResourceNotFound: Bucket not found" {
			t.Errorf("message: %v", e)
		}
	})
}

func TestRecordedFailedWrites(t *testing.T) {
	for _, tc := range []struct {
		test, operation, first, status string
		write                          cloud.Write
		want                           string
	}{
		{"test_create_exceptions", "CreateResource", "create_duplicate_response", "duplicate_post_wait_response", createBucket, "AlreadyExists: The bucket Already Exists"},
		{"test_create_exceptions", "CreateResource", "create_extra_property_exc", "", createBucket, "Validation: Model validation failed (#: extraneous key"},
		{"test_create_invalid_desiredstate", "CreateResource", "create_invalid_state_exc_invalid_type", "", createBucket, "expected type: String"},
		{"test_update", "UpdateResource", "update_createonlyproperty_exc", "", updateBucket, "NotUpdatable: Invalid patch update"},
		{"test_api_exceptions", "CreateResource", "create_nonexistingtype", "", createBucket, "TypeNotFound"},
		{"test_api_exceptions", "UpdateResource", "update_nonexistingtype", "", updateBucket, "TypeNotFound"},
		{"test_api_exceptions", "DeleteResource", "delete_nonexistingtype", "", deleteBucket, "TypeNotFound"},
		{"test_double_create_with_client_token", "CreateResource", "create_response_duplicate_exc", "", createBucket, "a different write"},
	} {
		recorded := localStack(t, tc.test)
		synctest.Test(t, func(t *testing.T) {
			s := script(map[string][]reply{tc.operation: recorded(tc.first), "GetResourceRequestStatus": recorded(strings.Fields(tc.status)...)})
			_, err := s.client(t).Do(t.Context(), tc.write)
			if e := errorOf(t, err, fail.Failed, tc.want); e.Leftover != cloud.NothingLeft || s.calls(tc.operation) != 1 {
				t.Errorf("%s: leftover %d after %d calls", tc.first, e.Leftover, s.calls(tc.operation))
			}
		})
	}
}

func TestRecordedIdentifierArrivesLate(t *testing.T) {
	recorded := localStack(t, "test_create_exceptions")
	synctest.Test(t, func(t *testing.T) {
		c := script(map[string][]reply{
			"CreateResource": recorded("create_missingproperty_response"), "GetResourceRequestStatus": recorded("missing_post_wait_response"),
		}).client(t)
		if r, err := c.Do(t.Context(), createBucket); err != nil || r.Identifier != "identifier-2" {
			t.Errorf("%+v, %v", r, err)
		}
	})
}

func TestRecordedRequests(t *testing.T) {
	cancelled, unknown := localStack(t, "test_cancel_request"), localStack(t, "test_invalid_request_token_exc")
	s := script(map[string][]reply{
		"GetResourceRequestStatus": append(cancelled("cancel_request_status"), unknown("get_token_not_found")...),
		"CancelResourceRequest": append(append(cancelled("cancel_again_response"), unknown("cancel_token_not_found")...),
			localStack(t, "test_cancel_edge_cases")("cancel_in_success_exc")...),
		"ListResourceRequests": localStack(t, "test_list_request_status")("list_requests_response_filtered"),
	})
	c := s.client(t)
	_, err := c.Wait(t.Context(), cloud.Request{RequestToken: "request-token-1"}, nil)
	wantError(t, err, fail.Failed, "cancelled")
	_, err = c.Wait(t.Context(), cloud.Request{RequestToken: "DOESNOTEXIST"}, nil)
	wantError(t, err, fail.NotFound, "was not found")

	if r, err := c.Cancel(t.Context(), "request-token-1"); err != nil || r.Status != cloud.StatusCancelled {
		t.Errorf("second cancel: %+v, %v", r, err)
	}
	_, err = c.Cancel(t.Context(), "DOESNOTEXIST")
	wantError(t, err, fail.NotFound)
	_, err = c.Cancel(t.Context(), "request-token-1")
	wantError(t, err, fail.Failed, "already in status SUCCESS")

	var listed []cloud.Request
	for page := range c.ListRequests(t.Context(), cloud.Running()) {
		listed = append(listed, page...)
	}
	if len(listed) != 1 || listed[0].Action() != "create AWS::S3::Bucket identifier-1" {
		t.Errorf("listed %+v", listed)
	}
}

func TestRecordedListing(t *testing.T) {
	c := script(map[string][]reply{"ListResources": localStack(t, "test_list_resources")("list_paginated_all_filtered", "list_typenotfound_exc")}).client(t)
	if ids, err := listAll(t, c, bucket); ids != "identifier-1 identifier-2" || err != nil {
		t.Errorf("%q, %v", ids, err)
	}
	_, err := listAll(t, c, "AWS::DoesNot::Exist")
	wantError(t, err, fail.Failed, "cannot be found")
}

func sameResource(a, b cloud.Resource) bool {
	return a.Identifier == b.Identifier && a.Properties == b.Properties
}

// Every Cloud Custodian recording is replayed, and what the client returns must
// be what was recorded, to the byte.
func TestRecordedByCloudCustodian(t *testing.T) {
	files, _ := filepath.Glob(testenv.Corpus(t, "recorded/cloud-custodian/*/*.json"))
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	for _, file := range files {
		var raw struct{ Data map[string]any }
		var want struct {
			Data struct {
				ResourceDescription  cloud.Resource
				ResourceDescriptions []cloud.Resource
				ProgressEvent        struct{ RequestToken, Identifier string }
			}
		}
		readRecording(t, file, &raw)
		readRecording(t, file, &want)
		operation, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(file), "cloudcontrolapi."), "_")
		c := script(map[string][]reply{operation: {recordedReply(raw.Data)}}).client(t)
		same := false
		switch operation {
		case "GetResource":
			got, err := c.Get(t.Context(), bucket, "any")
			same = err == nil && sameResource(got, want.Data.ResourceDescription)
		case "ListResources":
			for page, err := range c.List(t.Context(), bucket, "") {
				same = err == nil && slices.EqualFunc(page, want.Data.ResourceDescriptions, sameResource)
				break
			}
		default:
			w := map[string]cloud.Write{"UpdateResource": updateBucket, "DeleteResource": deleteBucket}[operation]
			w.NoWait = true
			got, err := c.Do(t.Context(), w)
			event := want.Data.ProgressEvent
			same = err == nil && got.RequestToken == event.RequestToken && got.Identifier == event.Identifier
		}
		if !same {
			t.Errorf("%s is not read as it was recorded", file)
		}
	}
}
