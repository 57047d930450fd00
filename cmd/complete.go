package cmd

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/complete"
	"ccctl/internal/engine"
	"ccctl/internal/manifest"
	"ccctl/internal/render"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
)

// completer gives the words that may follow typed. A failure gives none.
type completer func(c *cobra.Command, args []string, typed string) []string

// offer tells the shell to add no space after a word that needs more.
func offer(words completer) cobra.CompletionFunc {
	return func(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		found := words(c, args, typed)
		needsMore := func(completion string) bool {
			word := complete.Word(completion)
			return strings.HasSuffix(word, ".") || strings.HasSuffix(word, "=")
		}
		if slices.ContainsFunc(found, needsMore) {
			return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}

// addCompletion teaches a command, and those under it, to complete by the
// names of their arguments and flags. It runs only when the shell asks.
func (e *env) addCompletion(c *cobra.Command, flags map[string]completer) {
	for _, child := range c.Commands() {
		e.addCompletion(child, flags)
	}
	if c.ValidArgs == nil && c.ValidArgsFunction == nil && c.Name() != cobra.ShellCompRequestCmd {
		c.ValidArgsFunction = e.completeArgument
	}
	for name, words := range flags {
		if c.Flags().Lookup(name) != nil || c.PersistentFlags().Lookup(name) != nil {
			_ = c.RegisterFlagCompletionFunc(name, offer(words)) // fails only if a parent has registered it
		}
	}
	if !c.HasParent() {
		_ = c.MarkPersistentFlagDirname("schema-dir") // the root has that flag
	}
}

// argumentName reads from a command's usage line what stands at a position: TYPE, ID, PATH...
func argumentName(c *cobra.Command, position int) string {
	usage, _, _ := strings.Cut(c.Use, " -")
	usage, _, _ = strings.Cut(usage, " [-")
	names := strings.Fields(strings.NewReplacer("[", "", "]", "", "(", "", "|", "").Replace(usage))[1:]
	switch last := len(names) - 1; {
	case position <= last:
		return strings.TrimSuffix(names[position], "...")
	case last >= 0 && strings.HasSuffix(names[last], "..."):
		return strings.TrimSuffix(names[last], "...")
	}
	return ""
}

func (e *env) completeArgument(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	words := fixed()
	name := argumentName(c, len(args))
	if c.Flags().Changed("for") { // wait then takes TYPE ID...
		name = []string{"TYPE", "ID"}[min(len(args), 1)]
	}
	switch name {
	case "TYPE", "PATTERN":
		words = e.completeTypes
	case "PATH":
		words = e.ofType(complete.Paths)
	case "ID":
		words = e.completeIdentifiers
	case "TOKEN":
		words = e.completeTokens
	case "OLD", "NEW":
		if named := complete.Words([]string{"cache", "embedded"}, typed); named != nil {
			return named, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
	return offer(words)(c, args, typed)
}

func (e *env) completeTypes(c *cobra.Command, _ []string, typed string) []string {
	types, err := e.catalog()
	if err != nil {
		return nil
	}
	if c.Name() == "explain" {
		typeName, path := types.CutPath(typed)
		if typeName != typed {
			if t, err := types.Load(typeName); err == nil {
				return complete.AttachedPaths(t, typeName, path)
			}
		}
	}
	if words := complete.Types(types.Names(), typed); len(words) > 0 {
		return words
	}
	return complete.Words(catalog.ShortNames(), typed)
}

func (e *env) flagCompleters() map[string]completer {
	return map[string]completer{
		"region":  fixed(sandbox.Regions()...),
		"regions": listOf(append(sandbox.Regions(), engine.AllRegions)...),
		"color":   fixed("auto", "always", "never"),
		"ops":     listOf("create", "read", "update", "delete", "list"),
		"profile": func(_ *cobra.Command, _ []string, typed string) []string {
			return complete.Words(complete.Profiles(), typed)
		},
		"output": func(c *cobra.Command, _ []string, typed string) []string {
			return complete.Words(formatsOf(c), typed)
		},
		"set":        e.ofType(complete.Assignments),
		"set-file":   e.ofType(complete.Assignments),
		"unset":      e.ofType(complete.InputPaths),
		"ignore":     e.ofType(complete.InputPaths),
		"param":      e.ofDeployment(complete.Deployment.Parameters),
		"param-file": e.ofDeployment(complete.Deployment.Parameters),
		"name":       e.ofDeployment(complete.Deployment.Names),
		"adopt":      e.ofDeployment(complete.Deployment.Resources),
		"replace":    e.ofDeployment(complete.Deployment.Resources),
		"forget":     e.ofDeployment(complete.Deployment.Recorded),
		"model":      e.ofType(complete.Model),
		"sort-by":    e.ofType(complete.Paths),
		"columns":    e.ofType(complete.Columns),
	}
}

func fixed(words ...string) completer {
	return func(_ *cobra.Command, _ []string, typed string) []string { return complete.Words(words, typed) }
}

func listOf(words ...string) completer {
	return func(_ *cobra.Command, _ []string, typed string) []string { return complete.Last(words, typed) }
}

// ofType completes from the schema of the command's TYPE, or of the resource in its file.
func (e *env) ofType(words func(*schema.Type, string) []string) completer {
	return func(c *cobra.Command, args []string, typed string) []string {
		var name string
		if len(args) > 0 {
			name = args[0]
		} else {
			name = typeNamedByFile(e, c)
		}
		t, err := e.schema(name)
		if err != nil {
			return nil
		}
		return words(t, typed)
	}
}

func typeNamedByFile(e *env, c *cobra.Command) string {
	path := firstValue(c, "file")
	if path == "" || path == "-" {
		return ""
	}
	if docs, err := e.files.Documents(e.ctx, path); err == nil {
		if m, _ := manifest.Read(docs[0], nil); len(m.Resources) > 0 {
			return m.Resources[0].Type
		}
	}
	return ""
}

// startCompleting makes the rest of the run silent, and unable to ask anything.
func (e *env) startCompleting(root *cobra.Command) {
	e.out, _ = render.New(io.Discard, io.Discard, render.Options{}) // no option, so no error
	e.stdin = strings.NewReader("")
	root.SetErr(io.Discard) // PowerShell would show cobra's closing remark
	e.addCompletion(root, e.flagCompleters())
}
