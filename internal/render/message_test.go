package render

import "testing"

func TestLongMessagesBreakBetweenWordsAndCommandsStayWhole(t *testing.T) {
	const command = "ccctl get AWS::S3::Bucket 'two  spaces' --region us-east-1"
	palette := newPalette(stream{}, "never")
	got := paragraph("error:", "the bucket exists, and may be half made\nshort", 30) +
		hintLines(palette, "look at it with: "+command, 30)
	want := "error: the bucket exists,\n  and may be half made\n  short\n  hint: look at it with:\n    " + command + "\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
