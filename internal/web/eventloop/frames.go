package eventloop

import "time"

// Frame is a request for an animation frame.
type Frame struct {
	run   func(time.Time)
	cause cause
}

// Cancel withdraws the request.
func (f *Frame) Cancel() { f.run = nil }

// RequestFrame calls run, with the frame's time, in the scope's next frame.
func (s *Scope) RequestFrame(run func(time.Time)) *Frame {
	frame := &Frame{run, s.Loop.current.afterTimer(frameInterval)}
	s.frames = append(s.frames, frame)
	loop := s.Loop
	if s.ticker == nil {
		interval := idleFrameInterval
		if loop.attended {
			interval = frameInterval
		}
		s.ticker = s.SetTimer(interval, false, s.runFrame)
	}
	s.ShareFrame(frame)
	return frame
}

// ShareFrame makes a frame that was asked for earlier the work of the running task too.
func (s *Scope) ShareFrame(frame *Frame) {
	loop := s.Loop
	claim := loop.current.afterTimer(frameInterval)
	if !loop.counts(claim) {
		return
	}
	if !loop.counts(frame.cause) {
		frame.cause = claim
	}
	if s.ticker != nil && !loop.counts(s.ticker.cause) {
		s.ticker.cause = claim
	}
}

// HoldFrames keeps frames from running. Once they are let go, the next runs at once.
func (s *Scope) HoldFrames(hold bool) {
	if s.framesHeld && !hold && len(s.frames) > 0 {
		s.ticker.Stop()
		s.ticker = s.SetTimer(0, false, s.runFrame)
	}
	s.framesHeld = hold
}

func (s *Scope) runFrame() {
	if s.framesHeld {
		return
	}
	frames, now := s.frames, s.Loop.Now()
	s.frames, s.ticker = nil, nil
	// An older animation shares the frame with the action. Each goes on as the work of its own cause.
	loop := s.Loop
	shared := loop.current
	for _, frame := range frames {
		if run := frame.run; run != nil && !s.Closed() {
			if loop.current = loop.refreshed(frame.cause); loop.counts(frame.cause) {
				shared = loop.current
			} else if shared.grace {
				loop.current = shared
			}
			s.call(func() { run(now) })
		}
	}
	if loop.current = shared; s.AfterFrame != nil && !s.Closed() {
		s.AfterFrame(now)
	}
}

// AwaitsFrame reports whether an animation frame was asked for.
func (s *Scope) AwaitsFrame() bool { return len(s.frames) > 0 }
