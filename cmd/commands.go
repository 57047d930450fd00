package cmd

import "github.com/spf13/cobra"

// addCommands lists every command, under its heading in --help.
func addCommands(root *cobra.Command, e *env) {
	cobra.EnableCommandSorting = false
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	add("Resources",
		newCreate(e),
		newGet(e),
		newList(e),
		newDiff(e),
		newUpdate(e),
		newEdit(e),
		newApply(e),
		newDelete(e),
	)

	add("Requests",
		newRequests(e),
		newWait(e),
		newCancel(e),
	)

	add("Types and files",
		newValidate(e),
		newTypes(e),
		newExplain(e),
		newInit(e),
		newPolicy(e),
		newSchema(e),
	)

	add("Other",
		newSandbox(e),
		newCompletion(e),
		newVersion(e),
	)
	root.SetHelpCommandGroupID("Other")
}
