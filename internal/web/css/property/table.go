package property

import "strings"

// define is the table of properties. Definitions are in the notation of value.Grammar.
func (t *table) define() {
	t.defineBox()
	t.defineBorders()
	t.defineContainers()
	t.defineFonts()
	t.defineText()
	t.definePaint()
	t.defineMotion()
	t.defineInteraction()
	t.defineSVG()

	var all []string
	for _, p := range t.list {
		if p.Longhands == nil && p.Name != "direction" && p.Name != "unicode-bidi" {
			all = append(all, p.Name)
		}
	}
	t.shorthand("all", strings.Join(all, " "), "unset", shape{expandCaptures, joinNothing})
	t.defineAliases()
}

func (t *table) defineBox() {
	t.longhand("display", "none | contents | inline-block | inline-flex | inline-grid | inline-table | table-row-group | "+
		"table-header-group | table-footer-group | table-row | table-cell | table-column-group | table-column | table-caption | "+
		"ruby-text | -webkit-box | -webkit-inline-box | -webkit-flex | -webkit-inline-flex | "+
		"[ block | inline ] || [ flow | flow-root | table | flex | grid | ruby | math ] || list-item", "inline", visibility).refine = refineDisplay
	t.keywords("visibility", "visible hidden collapse", inherited|visibility)
	t.keywords("content-visibility", "visible auto hidden", visibility)
	t.keywords("position", "static relative absolute fixed sticky", visibility)
	t.keywords("float", "none left right inline-start inline-end", visibility)
	t.keywords("clear", "none left right both inline-start inline-end", 0)
	t.keywords("box-sizing", "content-box border-box", 0)
	t.longhand("z-index", "auto | <integer>", "auto", 0)
	t.size("*", "auto | <lp+> | <intrinsic-size>", "auto")
	t.size("min-*", "auto | <lp+> | <intrinsic-size>", "auto")
	t.size("max-*", "none | <lp+> | <intrinsic-size>", "none")
	t.longhand("aspect-ratio", "auto || <ratio>", "auto", 0).refine = refineRatio
	t.sides("inset", "inset-*", "auto | <lp>", "auto", visibility)
	t.sides("margin", "margin-*", "auto | <lp>", "0", visibility)
	t.sides("padding", "padding-*", "<lp+>", "0", 0)
	t.keywords("overflow-x overflow-y", "visible hidden clip scroll auto overlay", visibility)
	t.logical("overflow-inline overflow-block", "overflow-x overflow-y", "0011", "1100")
	t.series("overflow", "overflow-x overflow-y")
	t.longhand("overflow-clip-margin", "<visual-box> || <length+>", "0", 0)
	t.longhand("contain", "none | strict | content | [ size | inline-size ] || layout || style || paint", "none", 0)
	t.longhand("contain-intrinsic-width contain-intrinsic-height", "auto? [ none | <length+> ]", "none", 0)
	t.series("contain-intrinsic-size", "contain-intrinsic-width contain-intrinsic-height")
	t.longhand("container-name", "none | <name>+", "none", visibility)
	t.longhand("container-type", "normal | [ size | inline-size ] || scroll-state", "normal", visibility)
	t.shorthand("container", "container-name container-type", "<'container-name'> [ / <'container-type'> ]?", shape{expandCaptures, joinSlashed})
	t.keywords("object-fit", "fill contain cover none scale-down", 0)
	t.longhand("object-position", "<position>", "50% 50%", 0).refine = refinePosition
	t.longhand("zoom", "normal | <amount>", "1", 0)
	t.keywords("box-decoration-break", "slice clone", 0)
	t.keywords("field-sizing", "fixed content", 0)
	t.longhand("shape-outside", "none | <image> | <basic-shape> || <geometry-box>", "none", 0)
	t.longhand("shape-margin", "<lp+>", "0", 0)

	t.longhand("content", "normal | none | <content-item>+ [ / <content-item>+ ]?", "normal", visibility)
	t.longhand("quotes", "auto | none | [ <string> <string> ]+", "auto", inherited|visibility)
	t.longhand("counter-reset counter-set", "none | [ <name> <integer>? ]+", "none", 0)
	t.longhand("counter-increment", "none | [ <name> <integer>? ]+", "none", 0)
	t.keywords("list-style-position", "outside inside", inherited)
	t.longhand("list-style-image", "none | <image>", "none", inherited)
	t.longhand("list-style-type", "<counter-style> | <string>", "disc", inherited)
	t.shorthand("list-style", "list-style-position list-style-image list-style-type",
		"<'list-style-position'> || none || <'list-style-image'> || <'list-style-type'>", shape{expandListStyle, joinChanged})
}

func (t *table) defineBorders() {
	t.sides("border-width", "border-*-width", "<line-width>", "medium", 0)
	t.sides("border-style", "border-*-style", "<line-style>", "none", 0)
	t.sides("border-color", "border-*-color", "<color>", "currentcolor", 0)
	t.longhand("border-image-source", "none | <image>", "none", 0)
	t.longhand("border-image-slice", "<amount>{1,4} && fill?", "100%", 0)
	t.longhand("border-image-width", "[ <number+> | <lp+> | auto ]{1,4}", "1", 0)
	t.longhand("border-image-outset", "[ <number+> | <length+> ]{1,4}", "0", 0)
	t.longhand("border-image-repeat", "[ stretch | repeat | round | space ]{1,2}", "stretch", 0).refine = refinePair
	t.shorthand("border-image", fill("border-image-*", "source slice width outset repeat"), "<'border-image-source'> || "+
		"<'border-image-slice'> [ / <'border-image-width'>? [ / <'border-image-outset'> ]? ]? || <'border-image-repeat'>",
		shape{expandCaptures, joinBorderImage})
	const line = "<'border-top-width'> || <'border-top-style'> || <'border-top-color'>"
	t.shorthand("border", "border-width border-style border-color border-image", line, shape{expandBorder, joinBorder})
	for side := range strings.FieldsSeq("top right bottom left block-start block-end inline-start inline-end block inline") {
		t.shorthand("border-"+side, fill("border-"+side+"-*", "width style color"), line, shape{expandBorder, joinBorder})
	}
	corners := fill("border-*-radius", "top-left top-right bottom-right bottom-left")
	t.longhand(corners, "<lp+>{1,2}", "0", 0)
	for corner := range strings.FieldsSeq(corners) {
		t.byName[corner].refine = refinePair
	}
	t.logical(fill("border-*-radius", "start-start start-end end-end end-start"), corners, "0110", "1023", "2332", "3201")
	t.shorthand("border-radius", corners, "<lp+>{1,4} [ / <lp+>{1,4} ]?", shape{expandRadius, joinRadius})
	t.longhand("outline-color", "<color> | auto", "currentcolor", 0)
	t.keywords("outline-style", "none auto dotted dashed solid double groove ridge inset outset", 0)
	t.longhand("outline-width", "<line-width>", "medium", 0)
	t.longhand("outline-offset", "<length>", "0", 0)
	t.shorthand("outline", "outline-color outline-style outline-width", "<'outline-style'> || <'outline-color'> || <'outline-width'>", anyOrder())
}

func (t *table) defineContainers() {
	t.keywords("flex-direction", "row row-reverse column column-reverse", 0)
	t.keywords("flex-wrap", "nowrap wrap wrap-reverse", 0)
	t.shorthand("flex-flow", "flex-direction flex-wrap", "", anyOrder())
	t.longhand("flex-grow", "<number+>", "0", 0)
	t.longhand("flex-shrink", "<number+>", "1", 0)
	t.longhand("flex-basis", "auto | content | <lp+> | <intrinsic-size>", "auto", 0)
	t.shorthand("flex", "flex-grow flex-shrink flex-basis", "none | <'flex-grow'> <'flex-shrink'>? || <'flex-basis'>", shape{expandFlex, joinAll})
	t.longhand("order", "<integer>", "0", 0)
	t.keywords("-webkit-box-orient", "horizontal vertical inline-axis block-axis", 0)
	t.keywords("-webkit-box-align", "stretch start center end baseline", 0)
	t.keywords("-webkit-box-pack", "start center end justify", 0)
	t.keywords("-webkit-box-direction", "normal reverse", 0)
	t.longhand("-webkit-box-flex", "<number>", "0", 0)
	t.longhand("-webkit-box-ordinal-group", "<integer+>", "1", 0)

	const self, sideways = "normal | stretch | <baseline-position> | <self-position>", " | [ unsafe | safe ]? [ left | right ]"
	t.longhand("align-content", "normal | <baseline-position> | <content-position>", "normal", 0)
	t.longhand("justify-content", "normal | <content-position>"+sideways, "normal", 0)
	t.longhand("align-items", self, "normal", 0)
	t.longhand("justify-items", self+sideways+" | legacy && [ left | right | center ]?", "normal", 0)
	t.longhand("align-self", "auto | "+self, "auto", 0)
	t.longhand("justify-self", "auto | "+self+sideways, "auto", 0)
	for what := range strings.FieldsSeq("content items self") {
		t.series("place-"+what, fill("*-"+what, "align justify"))
	}
	t.longhand("row-gap column-gap", "normal | <lp+>", "normal", 0)
	t.series("gap", "row-gap column-gap")

	t.longhand("grid-template-rows grid-template-columns", "<track-list>", "none", 0)
	t.longhand("grid-template-areas", "none | <string>+", "none", 0).refine = refineAreas
	t.longhand("grid-auto-flow", "[ row | column ] || dense", "row", 0)
	t.longhand("grid-auto-rows grid-auto-columns", "<track-size>+", "auto", 0)
	const template = "none | <'grid-template-rows'> / <'grid-template-columns'> | " +
		"[ <line-names>? <string> <track-size>? <line-names>? ]+ [ / <'grid-template-columns'> ]?"
	t.shorthand("grid-template", fill("grid-template-*", "rows columns areas"), template, shape{expandGrid, joinGrid})
	t.shorthand("grid", "grid-template grid-auto-flow grid-auto-rows grid-auto-columns", template+
		" | <'grid-template-rows'> / [ auto-flow && dense? ] <'grid-auto-columns'>? | "+
		"[ auto-flow && dense? ] <'grid-auto-rows'>? / <'grid-template-columns'>", shape{expandGrid, joinGrid})
	lines := fill("grid-*", "row-start column-start row-end column-end")
	t.longhand(lines, "<grid-line>", "auto", visibility)
	t.shorthand("grid-row", "grid-row-start grid-row-end", "<grid-line> [ / <grid-line> ]?", shape{expandLines, joinLines})
	t.shorthand("grid-column", "grid-column-start grid-column-end", "<grid-line> [ / <grid-line> ]?", shape{expandLines, joinLines})
	t.shorthand("grid-area", lines, "<grid-line> [ / <grid-line> ]{0,3}", shape{expandLines, joinLines})

	t.keywords("table-layout", "auto fixed", 0)
	t.keywords("border-collapse", "separate collapse", inherited)
	t.longhand("border-spacing", "<length+>{1,2}", "0", inherited).refine = refinePair
	t.keywords("caption-side", "top bottom", inherited)
	t.keywords("empty-cells", "show hide", inherited)

	t.longhand("column-width", "auto | <length+>", "auto", 0)
	t.longhand("column-count", "auto | <integer+>", "auto", 0)
	t.shorthand("columns", "column-width column-count", "auto || <'column-count'> || <'column-width'>", anyOrder())
	t.longhand("column-rule-width", "<line-width>", "medium", 0)
	t.longhand("column-rule-style", "<line-style>", "none", 0)
	t.longhand("column-rule-color", "<color>", "currentcolor", 0)
	t.shorthand("column-rule", fill("column-rule-*", "width style color"), "", anyOrder())
	t.keywords("column-span", "none all", 0)
	t.keywords("column-fill", "balance auto", 0)
	t.keywords("break-before break-after", "auto avoid avoid-page page left right recto verso avoid-column column", 0)
	t.keywords("break-inside", "auto avoid avoid-page avoid-column", 0)
	t.keywords("page-break-before page-break-after", "auto always avoid left right", 0)
	t.keywords("page-break-inside", "auto avoid", 0)
	t.longhand("orphans widows", "<integer+>", "2", inherited)
}

// widths are the keywords of font-stretch.
const widths = "ultra-condensed | extra-condensed | condensed | semi-condensed | semi-expanded | expanded | extra-expanded | ultra-expanded"

func (t *table) defineFonts() {
	t.longhand("font-style", "normal | italic | oblique <angle>?", "normal", inherited)
	t.keywords("font-variant-caps", "normal small-caps all-small-caps petite-caps all-petite-caps unicase titling-caps", inherited)
	t.longhand("font-variant-ligatures", "normal | none | [ common-ligatures | no-common-ligatures ] || [ discretionary-ligatures | "+
		"no-discretionary-ligatures ] || [ historical-ligatures | no-historical-ligatures ] || [ contextual | no-contextual ]", "normal", inherited)
	t.longhand("font-variant-numeric", "normal | [ lining-nums | oldstyle-nums ] || [ proportional-nums | tabular-nums ] || "+
		"[ diagonal-fractions | stacked-fractions ] || ordinal || slashed-zero", "normal", inherited)
	t.longhand("font-variant-east-asian", "normal | [ jis78 | jis83 | jis90 | jis04 | simplified | traditional ] || "+
		"[ full-width | proportional-width ] || ruby", "normal", inherited)
	t.longhand("font-variant-alternates", "normal | historical-forms", "normal", inherited)
	t.keywords("font-variant-position", "normal sub super", inherited)
	t.keywords("font-variant-emoji", "normal text emoji unicode", inherited)
	t.shorthand("font-variant", fill("font-variant-*", "ligatures caps alternates numeric east-asian position emoji"), "", anyOrder())
	t.longhand("font-weight", "normal | bold | bolder | lighter | <weight>", "normal", inherited)
	t.longhand("font-stretch", "normal | <percentage+> | "+widths, "normal", inherited)
	t.longhand("font-size", "<lp+> | xx-small | x-small | small | medium | large | x-large | xx-large | xxx-large | smaller | larger | math",
		"medium", inherited|visibility)
	t.longhand("line-height", "normal | <number+> | <lp+>", "normal", inherited)
	t.longhand("font-family", "<family-name>#", `"Times New Roman"`, inherited|visibility)
	t.keywords("font-kerning", "auto normal none", inherited)
	t.keywords("font-optical-sizing", "auto none", inherited)
	t.longhand("font-size-adjust", "none | from-font | <number+>", "none", inherited)
	t.longhand("font-feature-settings", "normal | [ <string> [ <integer+> | on | off ]? ]#", "normal", inherited)
	t.longhand("font-variation-settings", "normal | [ <string> <number> ]#", "normal", inherited)
	t.shorthand("font", "font-style font-variant font-weight font-stretch font-size line-height font-family font-optical-sizing "+
		"font-size-adjust font-kerning font-feature-settings font-variation-settings",
		"[ normal | small-caps | "+widths+" | <'font-style'> | <'font-weight'> ]{0,4} <'font-size'> [ / <'line-height'> ]? "+
			"<'font-family'> | caption | icon | menu | message-box | small-caption | status-bar", shape{expandFont, joinFont})
	t.longhand("font-synthesis", "none | weight || style || small-caps", "weight style small-caps", inherited)
	t.keywords("-webkit-font-smoothing", "auto none antialiased subpixel-antialiased", inherited)
	t.keywords("text-rendering", "auto optimizespeed optimizelegibility geometricprecision", inherited)
	t.longhand("text-size-adjust", "auto | none | <percentage+>", "auto", inherited)
}

func (t *table) defineText() {
	t.longhand("color", "<color>", "canvastext", inherited|visibility)
	t.longhand("-webkit-text-fill-color", "<color>", "currentcolor", inherited|visibility)
	t.longhand("-webkit-text-stroke-width", "<line-width>", "0", inherited)
	t.longhand("-webkit-text-stroke-color", "<color>", "currentcolor", inherited)
	t.shorthand("-webkit-text-stroke", "-webkit-text-stroke-width -webkit-text-stroke-color", "", anyOrder())
	t.keywords("-webkit-text-security", "none disc circle square", inherited)
	t.keywords("direction", "ltr rtl", inherited|visibility)
	t.keywords("writing-mode", "horizontal-tb vertical-rl vertical-lr sideways-rl sideways-lr", inherited|visibility)
	t.keywords("unicode-bidi", "normal embed isolate bidi-override isolate-override plaintext", 0)
	t.keywords("text-orientation", "mixed upright sideways", inherited)
	t.keywords("white-space-collapse", "collapse preserve preserve-breaks break-spaces", inherited|visibility)
	t.keywords("text-wrap-mode", "wrap nowrap", inherited)
	t.keywords("text-wrap-style", "auto balance stable pretty", inherited)
	t.shorthand("text-wrap", "text-wrap-mode text-wrap-style", "", anyOrder())
	t.shorthand("white-space", "white-space-collapse text-wrap-mode",
		"normal | pre | pre-wrap | pre-line | <'white-space-collapse'> || <'text-wrap-mode'>", shape{expandWhiteSpace, joinWhiteSpace})
	t.keywords("text-transform", "none capitalize uppercase lowercase math-auto", inherited|visibility)
	t.longhand("text-indent", "<lp>", "0", inherited|visibility)
	t.keywords("text-align", "start end left right center justify match-parent -webkit-left -webkit-right -webkit-center "+
		"-webkit-match-parent -internal-center", inherited)
	t.keywords("text-align-last", "auto start end left right center justify", inherited)
	t.longhand("vertical-align", "baseline | sub | super | text-top | text-bottom | middle | top | bottom | "+
		"-webkit-baseline-middle | <lp>", "baseline", 0)
	t.longhand("letter-spacing word-spacing", "normal | <length>", "normal", inherited)
	t.longhand("tab-size", "<number+> | <length+>", "8", inherited)
	t.keywords("word-break", "normal break-all keep-all break-word auto-phrase", inherited)
	t.keywords("overflow-wrap", "normal break-word anywhere", inherited)
	t.keywords("line-break", "auto loose normal strict anywhere", inherited)
	t.keywords("hyphens", "manual none auto", inherited)
	t.keywords("text-overflow", "clip ellipsis", 0)
	t.longhand("-webkit-line-clamp", "none | <integer+>", "none", 0)
	t.longhand("text-decoration-line", "none | underline || overline || line-through || blink", "none", 0)
	t.longhand("text-decoration-thickness", "auto | from-font | <lp>", "auto", 0)
	t.keywords("text-decoration-style", "solid double dotted dashed wavy", 0)
	t.longhand("text-decoration-color", "<color>", "currentcolor", 0)
	t.shorthand("text-decoration", fill("text-decoration-*", "line thickness style color"), "", anyOrder())
	t.keywords("text-decoration-skip-ink", "auto none", inherited)
	t.longhand("text-underline-offset", "auto | <lp>", "auto", inherited)
	t.longhand("text-underline-position", "auto | [ from-font | under ] || [ left | right ]", "auto", inherited)
	t.longhand("text-shadow", "none | <text-shadow>#", "none", inherited)
	t.keywords("ruby-position", "over under", inherited)
}

func (t *table) definePaint() {
	t.longhand("opacity", "<number-percentage>", "1", visibility).refine = refinePercentages
	t.longhand("background-image mask-image", "none | <image>", "none", layered)
	t.longhand("background-position-x", "center | [ left | right ] <lp>? | <lp>", "0%", layered)
	t.longhand("background-position-y", "center | [ top | bottom ] <lp>? | <lp>", "0%", layered)
	t.shorthand("background-position", "background-position-x background-position-y", "<position>", shape{expandPosition, joinAll})
	t.longhand("background-size mask-size", "<layer-size>", "auto", layered)
	t.longhand("background-repeat mask-repeat", "<repeat-style>", "repeat", layered)
	t.keywords("background-attachment", "scroll fixed local", layered)
	t.keywords("background-origin", "padding-box border-box content-box", layered)
	t.keywords("background-clip", "border-box padding-box content-box text", layered|visibility)
	t.longhand("background-color", "<color>", "transparent", 0)
	t.shorthand("background", fill("background-*", "image position size repeat attachment origin clip color"),
		"<'background-image'> || <'background-position'> [ / <'background-size'> ]? || <'background-repeat'> || "+
			"<'background-attachment'> || <'background-origin'> || <'background-clip'> || <'background-color'>", shape{expandLayer, joinLayer})
	t.longhand("background-blend-mode", "<blend-mode>", "normal", layered)
	t.longhand("mix-blend-mode", "<blend-mode> | plus-lighter", "normal", 0)
	t.keywords("isolation", "auto isolate", 0)
	t.longhand("mask-position", "<position>", "0% 0%", layered).refine = refinePosition
	t.longhand("mask-origin", "<geometry-box>", "border-box", layered)
	t.longhand("mask-clip", "<geometry-box> | no-clip", "border-box", layered)
	t.keywords("mask-composite", "add subtract intersect exclude", layered)
	t.keywords("mask-mode", "match-source alpha luminance", layered)
	t.shorthand("mask", fill("mask-*", "image position size repeat origin clip composite mode"),
		"<'mask-image'> || <'mask-position'> [ / <'mask-size'> ]? || <'mask-repeat'> || <'mask-origin'> || <'mask-clip'> || "+
			"<'mask-composite'> || <'mask-mode'>", shape{expandLayer, joinLayer})
	t.longhand("box-shadow", "none | <box-shadow>#", "none", 0)
	t.longhand("filter backdrop-filter", "<filter-list>", "none", 0)
	t.longhand("clip", "auto | rect( [ <length> | auto ]#{4} | [ <length> | auto ]{4} )", "auto", visibility).refine = refineClip
	t.longhand("clip-path", "none | <url> | <basic-shape> || <geometry-box>", "none", visibility)
	t.keywords("image-rendering", "auto pixelated crisp-edges -webkit-optimize-contrast", inherited)
	t.keywords("image-orientation", "from-image none", inherited)
	t.longhand("color-scheme", "normal | [ light | dark | only | <custom-ident> ]+", "normal", inherited|visibility)
	t.keywords("print-color-adjust", "economy exact", inherited)
	t.keywords("forced-color-adjust", "auto none preserve-parent-color", inherited)
}

func (t *table) defineMotion() {
	t.longhand("transform", "none | <transform-list>", "none", visibility)
	t.longhand("translate", "none | <lp> [ <lp> <length>? ]?", "none", visibility)
	t.longhand("rotate", "none | [ x | y | z | <number>{3} ]? && <angle>", "none", 0)
	t.longhand("scale", "none | <number-percentage>{1,3}", "none", visibility).refine = refinePercentages
	t.longhand("transform-origin", "<position> <length>?", "50% 50%", 0)
	t.keywords("transform-box", "view-box content-box border-box fill-box stroke-box", 0)
	t.keywords("transform-style", "flat preserve-3d", 0)
	t.keywords("backface-visibility", "visible hidden", 0)
	t.longhand("perspective", "none | <length+>", "none", 0)
	t.longhand("perspective-origin", "<position>", "50% 50%", 0).refine = refinePosition
	t.longhand("will-change", "auto | <name>#", "auto", 0)

	t.longhand("transition-property", "all | none | <custom-ident>", "all", layered|visibility)
	t.longhand("transition-duration animation-duration", "<time+>", "0s", layered|visibility)
	t.longhand("transition-timing-function animation-timing-function", "<easing>", "ease", layered|visibility)
	t.longhand("transition-delay animation-delay", "<time>", "0s", layered|visibility)
	t.keywords("transition-behavior", "normal allow-discrete", layered)
	t.shorthand("transition", fill("transition-*", "property duration timing-function delay behavior"),
		"<'transition-duration'> || <'transition-timing-function'> || <'transition-delay'> || <'transition-behavior'> || "+
			"<'transition-property'>", shape{expandCaptures, joinTransition})
	t.longhand("animation-iteration-count", "infinite | <number+>", "1", layered|visibility)
	t.keywords("animation-direction", "normal reverse alternate alternate-reverse", layered|visibility)
	t.keywords("animation-fill-mode", "none forwards backwards both", layered|visibility)
	t.keywords("animation-play-state", "running paused", layered|visibility)
	t.longhand("animation-name", "none | <custom-ident> | <string>", "none", layered|visibility)
	t.shorthand("animation", fill("animation-*", "duration timing-function delay iteration-count direction fill-mode play-state name"),
		"", shape{expandCaptures, joinAll})
	t.keywords("animation-composition", "replace add accumulate", layered)
}

func (t *table) defineInteraction() {
	t.longhand("cursor", "[ <image> [ <number> <number> ]? , ]* [ auto | pointer | default | none | context-menu | help | progress | "+
		"wait | cell | crosshair | text | vertical-text | alias | copy | move | no-drop | not-allowed | grab | grabbing | e-resize | "+
		"n-resize | ne-resize | nw-resize | s-resize | se-resize | sw-resize | w-resize | ew-resize | ns-resize | nesw-resize | "+
		"nwse-resize | col-resize | row-resize | all-scroll | zoom-in | zoom-out | -webkit-grab | -webkit-grabbing | "+
		"-webkit-zoom-in | -webkit-zoom-out ]", "auto", inherited|visibility)
	t.keywords("pointer-events", "auto none all visible visiblepainted visiblefill visiblestroke painted fill stroke bounding-box", inherited|visibility)
	t.keywords("user-select", "auto text none all", inherited)
	t.keywords("-webkit-user-drag", "auto none element", 0)
	t.keywords("-webkit-user-modify", "read-only read-write read-write-plaintext-only", inherited)
	t.keywords("appearance", "none auto textfield menulist-button searchfield textarea checkbox radio menulist listbox meter progress-bar button", 0)
	t.keywords("resize", "none both horizontal vertical block inline", 0)
	t.longhand("touch-action", "auto | none | manipulation | [ pan-x | pan-left | pan-right ] || [ pan-y | pan-up | pan-down ] || pinch-zoom", "auto", 0)
	t.longhand("caret-color accent-color", "auto | <color>", "auto", inherited)
	t.longhand("-webkit-tap-highlight-color", "<color>", "#0000002e", inherited)
	t.keywords("scroll-behavior", "auto smooth", 0)
	t.keywords("overflow-anchor", "auto none", 0)
	t.keywords("overscroll-behavior-x overscroll-behavior-y", "auto contain none", 0)
	t.series("overscroll-behavior", "overscroll-behavior-x overscroll-behavior-y")
	t.sides("scroll-margin", "scroll-margin-*", "<length>", "0", 0)
	t.sides("scroll-padding", "scroll-padding-*", "auto | <lp+>", "auto", 0)
	t.longhand("scroll-snap-type", "none | [ x | y | block | inline | both ] [ mandatory | proximity ]?", "none", 0)
	t.longhand("scroll-snap-align", "[ none | start | end | center ]{1,2}", "none", 0).refine = refinePair
	t.keywords("scroll-snap-stop", "normal always", 0)
	t.keywords("scrollbar-width", "auto thin none", 0)
	t.longhand("scrollbar-color", "auto | <color>{2}", "auto", inherited)
	t.longhand("scrollbar-gutter", "auto | stable && both-edges?", "auto", 0)
}

func (t *table) defineSVG() {
	t.longhand("fill", "<svg-paint>", "black", inherited)
	t.longhand("stroke", "<svg-paint>", "none", inherited)
	t.longhand("fill-opacity stroke-opacity", "<number-percentage>", "1", inherited)
	t.keywords("fill-rule clip-rule", "nonzero evenodd", inherited)
	t.longhand("stroke-width", "<number+> | <lp+>", "1px", inherited)
	t.keywords("stroke-linecap", "butt round square", inherited)
	t.keywords("stroke-linejoin", "miter round bevel", inherited)
	t.longhand("stroke-miterlimit", "<number+>", "4", inherited)
	t.longhand("stroke-dasharray", "none | [ [ <number+> | <lp+> ]+ ]#", "none", inherited)
	t.longhand("stroke-dashoffset", "<number> | <lp>", "0px", inherited)
	t.longhand("paint-order", "normal | fill || stroke || markers", "normal", inherited)
	t.longhand("marker-start marker-mid marker-end", "none | <url>", "none", inherited)
	t.longhand("stop-color flood-color", "<color>", "black", 0)
	t.longhand("stop-opacity flood-opacity", "<number-percentage>", "1", 0)
	t.keywords("shape-rendering", "auto optimizespeed crispedges geometricprecision", inherited)
	t.keywords("vector-effect", "none non-scaling-stroke", 0)
	t.keywords("text-anchor", "start middle end", inherited)
	t.keywords("dominant-baseline", "auto alphabetic ideographic middle central mathematical hanging text-before-edge text-after-edge", inherited)
}

func (t *table) defineAliases() {
	const prefixed = "align-content align-items align-self appearance backface-visibility background-clip background-origin " +
		"background-size border-radius border-top-left-radius border-top-right-radius border-bottom-right-radius " +
		"border-bottom-left-radius box-shadow box-sizing clip-path column-count column-gap column-rule column-width columns filter " +
		"flex flex-basis flex-direction flex-flow flex-grow flex-shrink flex-wrap font-feature-settings justify-content mask " +
		"mask-image mask-position mask-size mask-repeat mask-origin mask-clip opacity order perspective perspective-origin " +
		"print-color-adjust text-size-adjust transform transform-origin transform-style user-select writing-mode transition animation"
	for name := range strings.FieldsSeq(prefixed) {
		t.alias("-webkit-"+name, name)
	}
	for _, shorthand := range [...]string{"transition", "animation"} {
		for _, p := range t.byName[shorthand].Longhands {
			t.alias("-webkit-"+p.Name, p.Name)
		}
	}
	for _, box := range [...]string{"margin", "padding"} {
		t.alias("-webkit-"+box+"-start", box+"-inline-start")
		t.alias("-webkit-"+box+"-end", box+"-inline-end")
		t.alias("-webkit-"+box+"-before", box+"-block-start")
		t.alias("-webkit-"+box+"-after", box+"-block-end")
	}
	for name := range strings.FieldsSeq("gap row-gap column-gap") {
		t.alias("grid-"+name, name)
	}
	t.alias("word-wrap", "overflow-wrap")
}
