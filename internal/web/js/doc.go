// Package js is a thin binding to QuickJS. It knows nothing of the web, imports only ascii and wtf8 of
// Wraith, and is the only package that uses unsafe. A Runtime and all that it made belong to one
// goroutine at a time.
//
// Nobody counts references. A Value lives until the innermost scope ends: the native function that
// got it, or an explicit Runtime.Enter and Leave. To hold a value for longer, Keep it. The Ref that
// results is an ordinary Go object: the value lives as long as Go can reach the Ref, and cycles that
// run through both heaps are collected (see collect.go).
package js
