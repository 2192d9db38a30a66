package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

const (
	timeTable   = "Time (ms)"
	memoryTable = "Memory (MB)"
	sizeTable   = "Replies (kB)"
)

// report gathers samples, and prints their medians as Markdown tables.
type report struct {
	columns []string
	rows    map[string][]string // by table, in the order of their first samples
	samples map[cell][]float64
	sets    map[string][]string // the rows of the time table that each geometric mean is of
}

type cell struct{ table, row, column string }

func newReport(columns []string) *report {
	return &report{columns: columns, rows: map[string][]string{}, samples: map[cell][]float64{}, sets: map[string][]string{}}
}

func (r *report) add(table, row, column string, sample float64) {
	if !slices.Contains(r.rows[table], row) {
		r.rows[table] = append(r.rows[table], row)
	}
	at := cell{table, row, column}
	r.samples[at] = append(r.samples[at], sample)
}

func (r *report) include(set, row string) {
	if set != "" && !slices.Contains(r.sets[set], row) {
		r.sets[set] = append(r.sets[set], row)
	}
}

// addMeans gives each set a row, with the geometric mean of the medians in each column that has them all.
func (r *report) addMeans() {
	for _, set := range slices.Sorted(maps.Keys(r.sets)) {
	columns:
		for _, column := range r.columns {
			logs := 0.0
			for _, row := range r.sets[set] {
				samples := r.samples[cell{timeTable, row, column}]
				if len(samples) == 0 {
					continue columns
				}
				logs += math.Log(median(samples))
			}
			r.add(timeTable, fmt.Sprintf("Geometric mean of %s (%d)", set, len(r.sets[set])), column, math.Exp(logs/float64(len(r.sets[set]))))
		}
	}
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// text is a cell's median, with how many times the peer's is of it.
func (r *report) text(at cell) string {
	samples, peer := r.samples[at], r.samples[cell{at.table, at.row, peerName}]
	if len(samples) == 0 {
		return "–"
	}
	value := median(samples)
	text := fmt.Sprintf("%.1f", value)
	if value >= 100 {
		text = fmt.Sprintf("%.0f", value)
	}
	if at.column != peerName && len(peer) > 0 {
		text += fmt.Sprintf(" (%.1fx)", median(peer)/value)
	}
	return text
}

func (r *report) print(to io.Writer) {
	for _, table := range []string{timeTable, memoryTable, sizeTable} {
		out := tabwriter.NewWriter(to, 0, 0, 1, ' ', 0)
		line := func(first string, rest []string) {
			fmt.Fprintf(out, "| %s\t| %s\t|\n", first, strings.Join(rest, "\t| "))
		}
		line(table, r.columns)
		line("---", slices.Repeat([]string{"---"}, len(r.columns)))
		for _, row := range r.rows[table] {
			cells := make([]string, len(r.columns))
			for i, column := range r.columns {
				cells[i] = r.text(cell{table, row, column})
			}
			line(row, cells)
		}
		fmt.Fprintln(out)
		out.Flush()
	}
}
