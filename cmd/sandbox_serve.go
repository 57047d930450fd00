package cmd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/fail"
	"ccctl/internal/sandbox"
)

type serveOptions struct {
	listen         string
	memory         bool
	delay, latency time.Duration
	delayGiven     bool
	rateLimit      float64
	pageSize       int
	faults         []string
}

func newSandboxServe(e *env) *cobra.Command {
	var opts serveOptions
	c := &cobra.Command{
		Use:   "serve",
		Short: "Serve the sandbox over HTTP, for the AWS CLI and SDKs",
		Long: `Serve the sandbox over HTTP until interrupted. The first line of output is its
URL. It takes any credentials, and shares its state with --sandbox. With --debug
it logs each call.

A fault is KIND[,KEY=VALUE]..., and hits the same calls on every run:

  error         refuse the call; code=AccessDenied, status=503, message=TEXT
  hang          never answer
  lost-reply    carry out a write, then drop the connection
  failed        end a request FAILED; code=NotStabilized, leave (it takes effect
                all the same), hook=My::Org::Hook, message=TEXT
  pending       leave a request PENDING
  slow          let a request run for=30s
  retry-after   ask for polls to wait for=5s
  read-lag      do not find a new resource for reads=3
  empty-page    give a page with no items, and a token
  repeat-token  give a page token back unchanged
  shuffle       read unordered lists in another order
  in-use        fail a delete of what another resource refers to, and a write
                that meets another on the same parent
  role-lag      fail a write that uses a role made in the last for=8s
  name-taken    fail a create whose name is in use, or was just deleted
  siblings      show in a parent's lists what other resources added
  respell       add defaults and rewrite values, as AWS does
  realistic     the last six, and read-lag

Choose its calls with op=create+update (or get, delete, list, status, cancel,
requests, describe, identity), type=AWS::S3::*, id=ID and region=REGION. Among
those, pass skip=N, then hit every=N, at most count=N times. message comes last.`,
		Example: `  ccctl sandbox serve --listen 127.0.0.1:4566
  ccctl sandbox serve --memory --latency 50ms --rate-limit 30 --page-size 10
  ccctl sandbox serve --fault lost-reply,every=5
  ccctl sandbox serve --fault 'error,code=AccessDenied,op=list,type=AWS::IAM::*'`,
		Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			opts.delayGiven = c.Flags().Changed("delay")
			return runSandboxServe(e, opts)
		},
	}
	f := c.Flags()
	f.StringVar(&opts.listen, "listen", "127.0.0.1:0",
		"`address` to bind; port 0 is any free one, and no host is loopback")
	f.BoolVar(&opts.memory, "memory", false, "start empty and keep nothing on disk")
	f.DurationVar(&opts.delay, "delay", defaultSandboxDelay, "how long a write runs")
	f.DurationVar(&opts.latency, "latency", 0, "time added to every call")
	f.Float64Var(&opts.rateLimit, "rate-limit", 0, "throttle above this many `calls` a second in a region")
	f.IntVar(&opts.pageSize, "page-size", sandbox.DefaultPageSize, "resources in a page of a listing")
	f.StringArrayVar(&opts.faults, "fault", nil, "a `fault` to inject; may be repeated")
	return c
}

func runSandboxServe(e *env, opts serveOptions) error {
	settings, err := serveSettings(e, opts)
	if err != nil {
		return err
	}
	listener, err := listenOn(opts.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	address := *listener.Addr().(*net.TCPAddr)
	exposed := !address.IP.IsLoopback()
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if err := e.out.Data("http://" + address.String() + "\n"); err != nil {
		return err
	}
	if exposed {
		e.out.Warnf("the sandbox checks no credentials, so anyone who can reach %s can read and change it",
			listener.Addr())
	}
	e.out.Notef("the sandbox is serving; point AWS_ENDPOINT_URL at it, and stop it with Ctrl-C")
	server := &http.Server{Handler: sandbox.New(settings), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(e.ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// serveSettings puts the flags over the environment's settings.
func serveSettings(e *env, opts serveOptions) (sandbox.Options, error) {
	settings, err := e.sandboxOptions()
	switch {
	case err != nil:
		return settings, err
	case opts.delay < 0 || opts.latency < 0:
		return settings, fail.Invalidf("--delay and --latency cannot be negative")
	case opts.rateLimit < 0 || math.IsNaN(opts.rateLimit):
		return settings, fail.Invalidf("--rate-limit must be a number of calls a second, or 0 for no limit")
	case opts.pageSize < 1:
		return settings, fail.Invalidf("--page-size must be at least 1")
	}
	settings.Latency = opts.latency
	settings.RateLimit = opts.rateLimit
	settings.PageSize = opts.pageSize
	if opts.delayGiven {
		settings.Delay = opts.delay
	}
	for _, text := range opts.faults {
		fault, err := sandbox.ParseFault(text)
		if err != nil {
			return settings, fail.Invalidf("%w", err).WithHint("see ccctl sandbox serve --help")
		}
		settings.Faults = append(settings.Faults, fault)
	}
	if e.flags.debug {
		settings.OnCall = func(c sandbox.Call) {
			line := fmt.Sprintln(c.Region, c.Operation, c.TypeName, c.Identifier, c.RequestToken)
			e.out.Debug(strings.Join(strings.Fields(line), " "))
		}
	}
	if !opts.memory {
		settings.Dir, err = sandboxDir()
	}
	return settings, err
}

func listenOn(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return nil, fail.Invalidf("--listen takes HOST:PORT, such as 127.0.0.1:4566, not %q", address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fail.Errorf(fail.Failed, "%w", err).
			WithHint("choose another address, or 127.0.0.1:0 for any free port")
	}
	return listener, nil
}
