package main

import "slices"

// workload is a page of testapps.Frameworks, and what to do on it. To add one, add a row to workloads.
type workload struct {
	name, path string
	// shows are texts that prove that the whole page was read.
	shows        []string
	needsScripts bool
	// measure is timeVisits unless it is given.
	measure func(round) error
	// set names the geometric mean that the workload's times count toward, if any.
	set string

	actions []action
	// after and gone are what the page must then show, and must not.
	after, gone []string
}

// action fills the element that a CSS selector matches with a text, or with none clicks it.
type action struct{ selector, text string }

// workloads are the main ones, on which Wraith was profiled and tuned, and others of the same kinds.
func workloads() []workload {
	static := []string{"Harbour office", "195 EUR", "Open daily"}
	main := inSet("the main workloads", []workload{
		{name: "Start to first snapshot", path: "/static/", shows: static, measure: timeStart},
		{name: "Small static page", path: "/static/", shows: static},
		{name: "Page built from fetch", path: "/fetch/", shows: []string{"20 items in stock", "Winch"}, needsScripts: true},
		todos("React", "/react/"),
		todos("Vue", "/vue/"),
		{name: "stdtypes.html", path: "/python/library/stdtypes.html", shows: []string{"Truth Value Testing", "Integer string conversion length limitation", "Sphinx"}},
		{name: "Swagger UI", path: "/swagger/", shows: []string{"Harbour API", "Remove a booking"}, needsScripts: true},
	})
	others := inSet("the other pages", []workload{
		{name: "A PostgreSQL tutorial page", path: "/postgresql/tutorial-join.html", shows: []string{"Joins Between Tables", "Aggregate Functions"}},
		{name: "os.html", path: "/python/library/os.html", shows: []string{"Miscellaneous operating system interfaces", "GRND_RANDOM", "Sphinx"}},
		{name: "docsify", path: "/frameworks/docsify/", shows: []string{"Harbour handbook", "before you arrive"}, needsScripts: true},
		{name: "MUI and Radix", path: "/frameworks/widgets/", shows: []string{"Chosen: North, Small"}, needsScripts: true},
		{name: "Redoc", path: "/frameworks/redoc/", shows: []string{"Harbour API", "Remove a booking"}, needsScripts: true},
	})
	return append(slices.Concat(main, others),
		workload{name: "First screenshot of a docs page", path: "/python/library/functions.html", needsScripts: true, measure: timeScreenshot})
}

func inSet(name string, members []workload) []workload {
	for i := range members {
		members[i].set = name
	}
	return members
}

func todos(name, path string) workload {
	const field, add = "form input", "form button"
	return workload{
		name: name, path: path, shows: []string{"0 left"}, needsScripts: true,
		actions: []action{
			{field, "Rope"}, {add, ""}, {field, "Tar"}, {add, ""}, {field, "Oars"}, {add, ""},
			{"li:nth-child(1) input", ""}, {`a[href="#/Active"]`, ""}, {`[aria-label="Delete Tar"]`, ""}, {field, "Nets"},
		},
		after: []string{"Oars", "Nets", "1 left"}, gone: []string{"Rope", "Tar"},
	}
}
