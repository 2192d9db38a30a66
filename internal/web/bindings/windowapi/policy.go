package windowapi

import (
	"wraith/internal/web/bindings/idl"
	"wraith/internal/web/dom"
	"wraith/internal/web/page"
)

// https://w3c.github.io/webappsec-csp/#securitypolicyviolationevent
var _ = idl.Interface[*dom.Event]("SecurityPolicyViolationEvent", "Event", func() []idl.Member {
	return []idl.Member{idl.EventMembers[page.PolicyViolation]()}
})
