package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
)

// runNamed runs the benchmark that the first argument names.
func runNamed(ctx context.Context, binary string, arguments []string) error {
	all := map[string]func(ctx context.Context, binary, scratch string, arguments []string) error{
		"amiibo": benchAmiibo, "large-site": benchLargeSite, "cache-search": benchCacheSearch,
		"bad-inputs": benchBadInputs, "navigations": benchNavigations, "sessions": benchSessions, "features": benchFeatures,
	}
	run := all[arguments[0]]
	if run == nil {
		return fmt.Errorf("there is no benchmark %q: name one of %q, or none", arguments[0], slices.Sorted(maps.Keys(all)))
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	subjects, err := newSubjects(ctx, []string{"sevro"}, binary, scratch)
	if err != nil {
		return err
	}
	return run(ctx, subjects[0].command[0], scratch, arguments[1:])
}
