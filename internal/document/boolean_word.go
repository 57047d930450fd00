package document

import "ccctl/internal/diag"

// BooleanWordWarning is for a string that was written as an unquoted word such as yes, off or True.
// CloudFormation reads YAML 1.1, in which those are booleans. what names the value in the message.
func (n *Node) BooleanWordWarning(what string) (warning diag.Finding, found bool) {
	if !n.Is(String) {
		return diag.Finding{}, false
	}
	var sent string
	switch n.Raw {
	case "yes", "Yes", "YES", "on", "On", "ON", "True", "TRUE":
		sent = "true"
	case "no", "No", "NO", "off", "Off", "OFF", "False", "FALSE":
		sent = "false"
	default:
		return diag.Finding{}, false
	}
	if n.HasMark() {
		warning = diag.Warningf(n.At, "%s is an unquoted word that CloudFormation would read as a boolean", what)
		return warning.WithHint("put it in quotes"), true
	}
	warning = diag.Warningf(n.At, "%s is an unquoted %s: ccctl sends that text, and CloudFormation would send %s",
		what, n.Raw, sent)
	return warning.WithHint("write %q or %q, in quotes", n.Raw, sent), true
}
