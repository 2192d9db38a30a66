package engine

import "time"

// AnswerTime is how long an action waits for the answer to a message that it made the page send on a WebSocket, since
// the page shows the result only then. The time that the handshake took tells how far away the server is.
func AnswerTime(handshake time.Duration) time.Duration {
	return min(100*time.Millisecond+handshake, time.Second)
}
