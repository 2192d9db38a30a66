// What random calls are made on and with.
'use strict'

let randomState = 0

// below returns a whole number under a limit.
function below(limit) {
  randomState = Math.imul(randomState, 1664525) + 1013904223 >>> 0
  return Math.floor(randomState / 2 ** 32 * limit)
}

const oneOf = list => list[below(list.length)]
const someOf = (list, count) => Array.from({length: count}, () => oneOf(list))
const words = text => text.trim().split(/\s+/)

const tags = words(`div div span span p a b ul li table tbody tr td th caption col form input input select option optgroup
  selectedcontent textarea button label fieldset legend output datalist progress details summary dialog template slot slot style
  iframe img canvas video track br hr pre ruby rt object map area x-a x-b`)

let markups = [
  '<p id=a class=x>some words that are long enough to wrap <b>bold <i>both</i></b> \u{1f600} <a href=#a name=b>link</a><br>after</p>',
  '<form id=b name=c><fieldset><legend>l</legend><input name=a value=text><input type=radio name=r checked><input type=radio name=r></fieldset><button>go</button></form>',
  '<label for=a>label</label><input form=b type=checkbox><input type=number min=1 step=2 list=c><datalist id=c><option>1</datalist><textarea>a\nb</textarea>',
  '<select name=a><button><selectedcontent></selectedcontent></button><optgroup><option>one<option selected>two</optgroup><option disabled>three</select>',
  '<table><caption>c</caption><col span=2><thead><tr><th colspan=2>h<tbody><tr><td rowspan=2>a<td>b<tr><td>c</table>',
  '<div style="display:flex;flex-wrap:wrap;width:90px"><span class=x>one two</span><div class=y style=flex:1>three</div>text</div>',
  '<div style="display:grid;grid:auto/1fr auto"><p class=y>a</p><ol><li>b<li class=x>c</ol></div>',
  '<div style="overflow:auto;height:40px;position:relative"><div style="float:left;height:60px">f</div>text<i style=position:absolute;right:0>p</i></div>',
  '<x-a><template shadowrootmode=open><style>:host(.x){display:block} ::slotted(*){margin:2px}</style><slot name=a>f</slot><p><slot></slot></template><b slot=a>s</b>t</x-a>',
  '<details name=a open><summary>s</summary>d</details><dialog>d<button autofocus>b</button></dialog><div popover id=c>p</div><button popovertarget=c>t</button>',
  '<iframe name=a srcdoc="<p id=a>framed<input><style>p{color:red}</style>"></iframe>', '<iframe></iframe>',
  '<svg viewBox="0 0 9 9" width=30><g id=c transform=scale(2)><path d="M0 0L5 5z"/><text>t</text></g><use href=#c /><foreignObject><p>f</p></foreignObject></svg>',
  '<div contenteditable>edit <b>me</b><ul><li>x</ul></div>', '<template><tr><td>t</template><!--c--><canvas width=9 height=9></canvas><img alt=i><video><track></video>',
  '<style>.x{display:none} .y>*{float:right} #a+*{padding:3px} :has(>.y){margin:1em} :empty{height:5px} li:nth-child(2){font-size:2em}</style>',
  '<style>.x::before{content:counter(a) attr(id);counter-increment:a} :checked~*,:focus-within{border:solid} [hidden]+*{visibility:hidden} @container (width<99px){p{width:50%}}</style>',
]

let declarations = Object.entries({
  display: 'none block inline inline-block flex inline-flex grid contents table table-row table-cell list-item flow-root',
  position: 'static relative absolute fixed sticky', float: 'left right none', clear: 'both', overflow: 'hidden auto scroll clip',
  width: '0 50px 50% min-content max-content', height: '0 30px 100%', 'max-width': '20px 10%', top: '5px 50%', margin: 'auto -5px 10%',
  padding: '4px 5%', 'font-size': '0 2em 9px', 'white-space': 'pre nowrap', visibility: 'hidden collapse visible', direction: 'rtl',
  'writing-mode': 'vertical-rl', 'column-count': '2', transform: 'scale(0) rotate(9deg)', 'flex-direction': 'column row-reverse', order: '-1',
  'grid-column': '2 1/-1', 'container-type': 'inline-size size', 'aspect-ratio': '2', 'vertical-align': 'top middle', 'text-align': 'center',
  'content-visibility': 'hidden', 'border-collapse': 'collapse', 'line-height': '0 3', '--v': '7px var(--v)', left: 'var(--v)', all: 'inherit unset',
}).flatMap(([name, values]) => words(values).map(value => [name, value]))

let attributes = words(`id id class class name slot form for type value checked selected disabled multiple hidden open popover inert
  contenteditable dir lang colspan rowspan span size min max step list required tabindex part is style width`)
const eventTypes = words('click input change focus blur focusin toggle beforetoggle slotchange reset invalid load scroll keydown a')
const strings = ['', ' ', 'a b', '\ud83d', '\0', 'p > *', ':not(.x)', 'p { top: 0 }', '@media all { .y { display: flex } }',
  ...words(`a a b c x x y y r 0 2 -1 1e9 true auto manual open radio checkbox range date file hidden rtl * beforebegin afterbegin beforeend afterend
    2d forward backward extend move character word line //* 10px`)]
const commands = words(`bold italic createLink unlink formatBlock indent outdent removeFormat insertText insertHTML insertParagraph insertLineBreak
  insertOrderedList insertUnorderedList justifyCenter delete forwardDelete undo redo selectAll`)
const numbers = [0, 0, 0, 1, 1, 1, 2, 3, 5, 40, -1, 0.5, 1e9, 2 ** 31, 2 ** 32 - 1, NaN, Infinity]
const options = words(`bubbles composed cancelable capture once childList subtree attributes characterData flatten deep delegatesFocus clonable`)

// A pool keeps a number of objects, and drops one at random for each further one, so that there is garbage.
class Pool extends Array {
  static [Symbol.species] = Array
  keep(item) {
    if (!this.includes(item)) this[this.length < 60 ? this.length : below(60)] = item
    return item
  }
}

const nodes = new Pool, others = new Pool

function keep(value) {
  if (Object(value) !== value || typeof value === 'function') return value
  if (typeof value.then === 'function') value.then(keep, () => {})
  else if (typeof value.nodeType === 'number') nodes.keep(value)
  else if (Array.isArray(value)) keep(oneOf(value))
  else others.keep(value)
  return value
}

// anyNode is a kept node, or one that is found by going down from it or from the body.
function anyNode() {
  let node = below(2) && document.body || oneOf(nodes)
  while (below(5)) {
    const inner = below(2) && (node.shadowRoot ?? node.contentDocument ?? node.content) || oneOf(node.childNodes)
    if (!inner?.nodeType) break
    node = inner
  }
  return node
}

function anyElement() {
  const node = below(2) && oneOf(anyNode().getRootNode().querySelectorAll?.(below(2) ? oneOf(tags) : '*') ?? []) || anyNode()
  return node.nodeType === 1 ? node : node.parentElement ?? keep(document.createElement(oneOf(tags)))
}

const anyString = () => oneOf(oneOf([strings, strings, strings, tags, attributes, eventTypes, markups, oneOf(declarations)]))

function anyValue() {
  return oneOf([
    anyNode, anyNode, anyNode, anyString, anyString, anyString, () => oneOf(numbers), () => oneOf(numbers), () => oneOf(others),
    () => oneOf([null, undefined, true, false]), () => meddle, () => [anyValue(), anyValue()], () => new Uint8Array(below(20)),
    () => ({[oneOf(options)]: true, [oneOf(options)]: true, mode: 'open'}),
    // Converting an argument runs script, in the middle of a call.
    () => ({toString: () => (meddle(), anyString()), valueOf: () => (meddle(), oneOf(numbers))}),
  ])()
}
