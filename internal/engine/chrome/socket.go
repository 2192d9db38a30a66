package chrome

import (
	"time"

	"github.com/chromedp/cdproto/network"

	"wraith/internal/engine"
)

// maxQuestions ends the wait for a page that keeps up a conversation on a socket.
const maxQuestions = 5

// conversation is how a WebSocket holds a call up: after a message of the page's, until the server's next.
type conversation struct {
	answerTime time.Duration
	asked      time.Time
	questions  int // of the call in which it last asked
	answerDue  time.Time
}

func (a *attachment) socketCreated(event *network.EventWebSocketCreated) {
	a.activity++
	a.requests[event.RequestID] = &request{url: event.URL, frame: a.top, session: a.session, began: time.Now()}
	if !a.showsPublic() {
		_ = a.proxy.Admit(address(event.URL), false) // only public pages are refused
	}
}

func (a *attachment) socketOpened(event *network.EventWebSocketHandshakeResponseReceived) {
	if r := a.requests[event.RequestID]; r != nil {
		a.activity++
		r.endless, r.answerTime = true, engine.AnswerTime(time.Since(r.began))
	}
}

func (a *attachment) socketSent(event *network.EventWebSocketFrameSent) {
	r, now := a.requests[event.RequestID], time.Now()
	if r == nil {
		return
	}
	if r.asked.Before(a.began) {
		r.questions, r.answerDue = 0, time.Time{}
	}
	if r.questions < maxQuestions && !r.answerDue.After(now) {
		a.activity++
		r.questions++
		r.asked, r.answerDue = now, now.Add(r.answerTime)
	}
}

func (a *attachment) socketReceived(event *network.EventWebSocketFrameReceived) {
	if r := a.requests[event.RequestID]; r != nil {
		r.answerDue = time.Time{}
	}
}
