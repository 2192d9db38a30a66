// Package script runs users' JavaScript, apart from any page and with tools as its only way out; keeps scripts by name;
// and writes recorded calls as a script. It is handed a way to call tools, and may import engine for its errors, snapshot
// for its quoting, engine/worker for its process, usertext, weburl and web/js.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"wraith/internal/engine"
	"wraith/internal/engine/worker"
)

const (
	// MaxSourceBytes is the size of the largest script.
	MaxSourceBytes = 1 << 20
	// maxOutputBytes bounds all that a script sends out: its calls, its log and its result.
	maxOutputBytes = 64 << 20
	memoryLimit    = 256 << 20
	defaultCompute = 10 * time.Second
	defaultTimeout = 10 * time.Minute
	// interruptGrace is how long a script that is past its time has to stop by itself and name its line.
	interruptGrace = time.Second

	role = "script"
)

// Function is a tool as a script sees it. A call with a plain value, not an object, gives it to Main.
type Function struct{ Name, Main string }

// Run is one run of a script.
type Run struct {
	Name, Source string
	// Args is a JSON object, or empty.
	Args      json.RawMessage
	Functions []Function
	// Compute limits the time that the script spends outside tools; Timeout all of it. Zero is the default.
	Compute, Timeout time.Duration

	Call func(ctx context.Context, tool string, arguments json.RawMessage) (string, error) `json:"-"`
	Log  func(line string)                                                                 `json:"-"`
}

// message is what a script's process says: a call, a line of its log, or its end.
type message struct {
	Tool, Log string          `json:",omitempty"`
	Value     json.RawMessage `json:",omitempty"` // a call's arguments, or the result
	Ended     bool            `json:",omitempty"`
	Error     string          `json:",omitempty"`
	Line      int             `json:",omitempty"`
}

type answer struct {
	Text   string
	Failed bool
}

// Execute runs the script in a process of its own, since some built-ins cannot be interrupted, and
// returns its result as JSON.
func (r Run) Execute(ctx context.Context) (json.RawMessage, error) {
	if !available {
		return nil, engine.ErrUnsupported.With("scripts need the JavaScript engine, which this build leaves out with the tag nosevro")
	}
	if err := checkSize(r.Source); err != nil {
		return nil, err
	}
	if r.Compute == 0 {
		r.Compute = defaultCompute
	}
	if r.Timeout == 0 {
		r.Timeout = defaultTimeout
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, engine.ErrTimeout.With("%s was stopped after %v", r.Name, r.Timeout))
	defer cancel()
	command, err := worker.Command(role)
	if err != nil {
		return nil, err
	}
	in, out, err := start(command)
	if err != nil {
		return nil, engine.ErrCrashed.With("a process for the script could not be started: %v", err)
	}
	kill := func() { _ = command.Process.Kill() } // it may have ended
	defer func() {
		kill()
		_ = command.Wait() // it was killed
	}()
	defer context.AfterFunc(ctx, kill)()
	result, err := r.converse(ctx, json.NewEncoder(in), out, kill)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, err
}

func checkSize(source string) error {
	if len(source) > MaxSourceBytes {
		return engine.ErrLimit.With("a script may have at most %d MiB", MaxSourceBytes>>20)
	}
	return nil
}

func start(command *exec.Cmd) (io.Writer, io.Reader, error) {
	command.Stderr = os.Stderr
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, nil, err
	}
	return in, out, command.Start()
}

func (r Run) converse(ctx context.Context, in *json.Encoder, out io.Reader, kill func()) (json.RawMessage, error) {
	limited := &io.LimitedReader{R: out, N: maxOutputBytes}
	messages, left := json.NewDecoder(limited), r.Compute+interruptGrace
	var failedCall error
	for err := in.Encode(r); err == nil; {
		var m message
		began, watchdog := time.Now(), time.AfterFunc(left, kill)
		err = messages.Decode(&m)
		if left -= time.Since(began); !watchdog.Stop() {
			return nil, engine.ErrLimit.With("%s was stopped: it computed for more than %v", r.Name, r.Compute)
		}
		switch {
		case err != nil:
		case m.Ended && m.Error != "":
			return nil, r.failure(m, failedCall)
		case m.Ended:
			return m.Value, nil
		case m.Tool != "":
			var text string
			if text, failedCall = r.Call(ctx, m.Tool, m.Value); failedCall != nil {
				text = failedCall.Error()
			}
			err = in.Encode(answer{text, failedCall != nil})
		default:
			r.Log(m.Log)
		}
	}
	if limited.N == 0 {
		return nil, engine.ErrLimit.With("%s was stopped: its calls, log and result came to more than %d MiB", r.Name, maxOutputBytes>>20)
	}
	return nil, engine.ErrCrashed.With("the process of %s ended, as it does when memory runs out", r.Name)
}

// failure words an uncaught error. One that a tool caused keeps that tool's cause.
func (r Run) failure(m message, failedCall error) error {
	place := r.Name
	if lines := strings.Split(r.Source, "\n"); m.Line >= 1 && m.Line <= len(lines) {
		place = fmt.Sprintf("%s, line %d (%.200s)", r.Name, m.Line, strings.TrimSpace(lines[m.Line-1]))
	}
	if failedCall != nil && strings.HasSuffix(m.Error, failedCall.Error()) {
		return fmt.Errorf("stopped at %s: %w", place, failedCall)
	}
	return engine.ErrScript.With("stopped at %s: %s", place, m.Error)
}
