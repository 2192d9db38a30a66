package wraith

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"wraith/internal/engine"
	"wraith/internal/snapshot"
)

// Evaluate runs JavaScript in the page as a console would, and awaits a promise. The reply's Body is
// the value: a string as it is, anything else as JSON. A value above maxTokens (zero for the default) is cut.
func (s *Session) Evaluate(ctx context.Context, code string, maxTokens int) (Reply, error) {
	return s.do(ctx, func(c *call) (Reply, error) {
		if err := c.require(JavaScript); err != nil {
			return Reply{}, err
		}
		if err := c.touch("browse_eval_js"); err != nil {
			return Reply{}, err
		}
		c.host.Traffic().DropAnswers(c.tab)
		err := c.run(func(ctx context.Context) (engine.Outcome, error) {
			return c.engine.Evaluate(ctx, c.tab, asExpression(code))
		})
		if err != nil {
			return Reply{}, c.passwords.hideIn(err)
		}
		c.valueOnly = true
		value := c.passwords.hide(c.outcome.Value)
		reply, err := Budget{MaxTokens: maxTokens}.cut(value, "")
		if reply.Body != value {
			// Another part would take another run of the code.
			reply.Body = reply.Body[:strings.LastIndexByte(reply.Body, '\n')+1] +
				snapshot.Note(fmt.Sprintf("cut: the whole value takes max_tokens=%d", snapshot.Tokens(value)*11/10+100))
		}
		return reply, err
	})
}

var objectLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^\s*\{\s*(\}|\.\.\..*\}|([\w$]+|"[^"]*"|'[^']*')\s*(:.*\}|,.*\}|\}))\s*$`)
})

// asExpression has code that looks like an object read as one, as consoles do, and not as a block.
func asExpression(code string) string {
	if objectLiteral().MatchString(code) {
		return "(" + code + ")"
	}
	return code
}
