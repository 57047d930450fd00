package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccctl/internal/testenv"
)

// TestMain puts this binary on PATH as ccctl, for scripts and for exec.Command.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ccctl": main}) }

// TestScripts runs testdata/script. Each script starts offline, in an empty
// home, with a sandbox whose operations take no time. $EXAMPLES and $TESTDATA
// are those folders, and [corpus] holds when $CCCTL_CORPUS is set. Beside
// testscript's own commands there are:
//
//	exits CODE PROGRAM ARGS...   like exec, but wants that exit code
//	serve FLAGS...               starts ccctl sandbox serve and points AWS_ENDPOINT_URL at it
//	capture NAME                 puts the last output, less any quotes, in $NAME
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup:               setUpScript,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serve, "capture": capture},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Getenv("CCCTL_CORPUS") != "", nil
		},
	})
}

func setUpScript(env *testscript.Env) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	home := filepath.Join(env.WorkDir, ".home")
	env.Vars = append(env.Vars, offline(home)...)
	env.Vars = append(env.Vars, "EXAMPLES="+filepath.Join(root, "examples"), "TESTDATA="+filepath.Join(root, "testdata"))
	env.Vars = append(env.Vars, "CCCTL_CORPUS="+os.Getenv("CCCTL_CORPUS"))
	return os.MkdirAll(home, 0o700)
}

// offline is the environment of every ccctl that a test starts.
func offline(home string) []string {
	// The race detector otherwise sleeps for a second at each exit.
	return append(testenv.Offline(home), "CCCTL_SANDBOX_DELAY=0s", "GORACE=atexit_sleep_ms=0")
}

// offlineCommand is ccctl with a home of its own.
func offlineCommand(tb testing.TB, args ...string) *exec.Cmd {
	c := exec.Command("ccctl", args...)
	c.Env = offline(tb.TempDir())
	return c
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	err, code := ts.Exec(args[1], args[2:]...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func capture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: capture NAME")
	}
	ts.Setenv(args[0], strings.Trim(ts.ReadFile("stdout"), "\"\n"))
}

func serve(ts *testscript.TestScript, _ bool, args []string) {
	env := offline(ts.Getenv("HOME"))
	for _, name := range []string{"CCCTL_SANDBOX_DIR", "CCCTL_SANDBOX_DELAY", "CCCTL_SCHEMA_DIR"} {
		env = append(env, name+"="+ts.Getenv(name))
	}
	url, kill, err := startServer(ts.MkAbs("."), env, append([]string{"--listen", "127.0.0.1:0"}, args...))
	ts.Check(err)
	ts.Defer(kill)
	ts.Setenv("AWS_ENDPOINT_URL", url)
}

// startServer runs ccctl sandbox serve, and returns its URL and a function that kills it.
func startServer(dir string, env, flags []string) (url string, kill func(), err error) {
	server := exec.Command("ccctl", append([]string{"sandbox", "serve"}, flags...)...)
	var stderr strings.Builder
	server.Dir, server.Env, server.Stderr = dir, env, &stderr
	stdout, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		return "", nil, err
	}
	kill = sync.OnceFunc(func() { _, _ = server.Process.Kill(), server.Wait() })
	url, _ = bufio.NewReader(stdout).ReadString('\n')
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		kill()
		return "", nil, fmt.Errorf("the first line is %q, not a loopback URL: %s", url, &stderr)
	}
	return strings.TrimSpace(url), kill, nil
}
