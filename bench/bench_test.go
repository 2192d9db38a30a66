package main

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestReportShowsMediansAgainstThePeer(t *testing.T) {
	r := newReport([]string{"sevro", "native", peerName})
	for _, sample := range []float64{900, 10, 20} {
		r.add(timeTable, "Page", "sevro", sample)
	}
	r.add(timeTable, "Page", peerName, 100)
	r.add(timeTable, "Page", peerName, 200)
	var out strings.Builder
	r.print(&out)
	if want := "| Page | 20.0 (7.5x) | – | 150 |"; !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
		t.Errorf("no %q in:\n%s", want, &out)
	}
}

func TestGeometricMeanNeedsEveryRow(t *testing.T) {
	r := newReport([]string{"sevro", "native", peerName})
	for row, ours := range map[string]float64{"Small": 2, "Large": 50} {
		r.include("both", row)
		r.add(timeTable, row, "sevro", ours)
		r.add(timeTable, row, peerName, 100)
	}
	r.add(timeTable, "Small", "native", 1)
	r.addMeans()
	var out strings.Builder
	r.print(&out)
	if want := "| Geometric mean of both (2) | 10.0 (10.0x) | – | 100 |"; !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
		t.Errorf("no %q in:\n%s", want, &out)
	}
}

func TestMemoryCoversTheWholeTree(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is read from /proc")
	}
	child := exec.CommandContext(t.Context(), "sleep", "60")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	if pids := tree(os.Getpid()); !slices.Contains(pids, child.Process.Pid) || treeMemory(os.Getpid()) < 1e6 {
		t.Errorf("the tree is %v, of %d bytes", pids, treeMemory(os.Getpid()))
	}
}
