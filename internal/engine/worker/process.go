package worker

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"wraith/internal/engine"
)

const (
	// roleVariable, when set, makes the program a worker.
	roleVariable = "WRAITH_WORKER"
	pagesRole    = "pages"

	// The codes that a worker's watchdog exits with.
	exitOutOfMemory = 71
	exitScriptStuck = 72
)

// process is the host's handle on a worker.
type process struct {
	*link
	command *exec.Cmd
	stderr  firstLine
	// heard counts the worker's messages.
	heard atomic.Uint64
	// ended is closed once the worker is gone and its remotes know.
	ended chan struct{}

	mu         sync.Mutex
	remotes    map[uint32]*remote // nil once it is gone
	lastEngine uint32
	killedFor  string
}

func startProcess(role string) (*process, error) {
	p := &process{remotes: map[uint32]*remote{}, ended: make(chan struct{})}
	if err := p.start(role); err != nil {
		return nil, engine.ErrCrashed.With("a process for the page could not be started (%v); --engine native needs none", err)
	}
	go p.run()
	return p, nil
}

func (p *process) start(role string) (err error) {
	if p.command, err = Command(role); err != nil {
		return err
	}
	p.command.Stderr = &p.stderr
	out, err := p.command.StdinPipe()
	if err != nil {
		return err
	}
	in, err := p.command.StdoutPipe()
	if err != nil {
		return err
	}
	p.link = newLink(in, out, 0)
	return p.command.Start()
}

// environment leaves out all that a page has no need of, the host's secrets above all.
func environment(role string) []string {
	// Pages run on one goroutine. The second thread is for the collector, the pipe and the watchdog.
	variables := []string{roleVariable + "=" + role, fmt.Sprint("GOMAXPROCS=", min(2, runtime.GOMAXPROCS(0)))}
	for _, name := range [...]string{"TZ", "ZONEINFO", "SYSTEMROOT", "GOCOVERDIR", "GODEBUG", "GOTRACEBACK"} {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func (p *process) run() {
	if err := p.readMessages(); errors.Is(err, errMalformed) {
		p.kill("sent a malformed message, and was ended")
	} else {
		_ = p.command.Process.Kill() // it may only have closed its pipe
	}
	_ = p.command.Wait() // ProcessState says the same
	p.mu.Lock()
	remotes := p.remotes
	p.remotes = nil
	p.mu.Unlock()
	for _, r := range remotes {
		r.engine.lose(r)
	}
	close(p.ended)
}

func (p *process) readMessages() error {
	for seen := ""; !strings.HasSuffix(seen, greeting); {
		line, err := p.in.ReadString('\n')
		if err != nil {
			return err
		}
		seen = line
	}
	for {
		m, err := p.receive()
		if err != nil {
			return err
		}
		p.heard.Add(1)
		if m.kind == reply {
			p.deliver(m)
			continue
		}
		p.mu.Lock()
		r := p.remotes[m.engine]
		p.mu.Unlock()
		if r != nil {
			r.serve(m)
		}
		if m.broken {
			return errMalformed
		}
	}
}

// attach gives a remote its place in the process, unless that is gone.
func (p *process) attach(r *remote) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.remotes == nil {
		return false
	}
	p.lastEngine++
	r.process, r.number = p, p.lastEngine
	p.remotes[r.number] = r
	return true
}

// detach ends the process along with its last remote.
func (p *process) detach(r *remote) {
	p.mu.Lock()
	delete(p.remotes, r.number)
	unused := len(p.remotes) == 0
	p.mu.Unlock()
	if unused {
		p.kill("was closed")
		<-p.ended
	}
}

// kill ends the worker. The reason completes "the page's process ...".
func (p *process) kill(reason string) {
	p.mu.Lock()
	p.killedFor = cmp.Or(p.killedFor, reason)
	p.mu.Unlock()
	_ = p.command.Process.Kill() // fails only if it has ended already
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// obituary says how a process that is gone ended, and whether its pages had no part in that.
func (p *process) obituary(settings engine.Settings) (text string, fromOutside bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch state := p.command.ProcessState; {
	case state.ExitCode() == exitOutOfMemory:
		return fmt.Sprintf("the page used more than its %d MiB of memory, so its process was ended", settings.MemoryLimit>>20), false
	case state.ExitCode() == exitScriptStuck:
		return fmt.Sprintf("parsing, layout or a script ran for more than %v and could not be interrupted, so the page's process was ended", settings.ScriptLimit), false
	case p.killedFor != "":
		return "the page's process " + p.killedFor, false
	case state.ExitCode() == 2 && len(p.stderr.line) > 0: // how Go exits after a panic
		return fmt.Sprintf("the page's process crashed, which is a fault of Wraith's (%q)", p.stderr.line), false
	default:
		return fmt.Sprintf("the page's process ended unexpectedly (%v)", state), true
	}
}

// firstLine passes a worker's stderr on to ours, and keeps how it began.
type firstLine struct {
	line     []byte
	complete bool
}

func (w *firstLine) Write(data []byte) (int, error) {
	const limit = 200
	if !w.complete {
		start, _, ended := bytes.Cut(data, []byte("\n"))
		w.line = append(w.line, start[:min(len(start), limit-len(w.line))]...)
		w.complete = ended
	}
	_, _ = os.Stderr.Write(data) // the worker must not stall on a log that nobody reads
	return len(data), nil
}
