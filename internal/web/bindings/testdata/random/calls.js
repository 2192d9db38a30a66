// Random calls: some that build a page as scripts do, and any member of any object that a call has returned.
'use strict'

const trace = []

const describe = value => value?.nodeName ?? (Object(value) === value ? Object.prototype.toString.call(value) : JSON.stringify(String(value)).slice(0, 60))

function call(target, name, ...parameters) {
  trace.push(`${describe(target)}.${name}(${parameters.map(describe)})`)
  return keep(target[name](...parameters))
}

function set(target, name, value) {
  trace.push(`${describe(target)}.${name} = ${describe(value)}`)
  target[name] = value
}

// These would end the page, or lead away from its server or the DOM.
const avoided = new Set(words(`constructor location href protocol host hostname port open close write writeln
  defaultView contentWindow view domain cookie`))
const memberNames = new Map

// membersOf lists an object's members by interface, so that those of a small interface get their turn.
function membersOf(target) {
  const lists = []
  for (let prototype = Object.getPrototypeOf(target); prototype && Object.getPrototypeOf(prototype); prototype = Object.getPrototypeOf(prototype)) {
    const key = Object.prototype.toString.call(prototype)
    if (!memberNames.has(key)) memberNames.set(key, Object.getOwnPropertyNames(prototype).filter(name => !avoided.has(name) && !/^on|^[A-Z]/.test(name)))
    if (memberNames.get(key).length) lists.push(memberNames.get(key))
  }
  return lists
}

function useAnyMember(target) {
  if (target.window === target) return
  const name = oneOf(oneOf(membersOf(target))), value = keep(target[name])
  if (typeof value !== 'function') return below(2) && set(target, name, typeof value === 'number' ? oneOf(numbers) : anyValue())
  const parameters = Array.from({length: value.length + below(3)}, anyValue)
  for (let tries = 4; ; tries--) {
    try {
      return call(target, name, ...parameters)
    } catch (error) {
      const [, position, type] = /parameter (\d) is not of type '(\w+)'/.exec(error.message) ?? []
      if (!type || !tries) throw error
      parameters[position - 1] = oneOf([anyNode(), ...nodes, ...others, ...ranges].filter(kept => kept instanceof window[type]))
    }
  }
}

// The interfaces that a script can make, less those that would open a connection or start a thread.
const interfaces = words(`AbortController Animation Blob CSSStyleSheet Comment CompressionStream CustomEvent DataTransfer DOMMatrix DOMPoint DOMQuad
  DOMRect Document DocumentFragment File FileReader FontFace FormData Headers ImageData InputEvent KeyboardEvent KeyframeEffect MessageChannel
  OffscreenCanvas Option Path2D PointerEvent ReadableStream Request Response StaticRange Text TextDecoder TextEncoder TransformStream
  URLSearchParams WritableStream XMLSerializer XPathEvaluator`).filter(name => name in window)

function construct(name) {
  const parameters = Array.from({length: window[name].length + below(2)}, anyValue)
  trace.push(`new ${name}(${parameters.map(describe)})`)
  const made = keep(new window[name](...parameters))
  useAnyMember(made)
  keep(structuredClone(made))
}

const anyOffset = node => below((node.length ?? node.childNodes.length) + 1)
const anyDocument = () => anyNode().ownerDocument ?? document
const ranges = new Pool

let moves = [
  () => useAnyMember(anyNode()), () => useAnyMember(anyElement()), () => useAnyMember(anyElement()),
  () => useAnyMember(oneOf(others)), () => useAnyMember(oneOf(others)), () => useAnyMember(oneOf(ranges)),
  () => useAnyMember(anyDocument().getSelection()),
  () => call(anyElement(), oneOf(words('append prepend before after appendChild')), anyNode()),
  () => call(anyElement(), oneOf(words('append before replaceWith')), call(anyDocument(), 'createElement', oneOf(tags)), anyString()),
  () => call(anyElement(), 'moveBefore', anyNode(), null),
  () => call(anyNode(), oneOf(words('remove normalize cloneNode click focus showModal showPopover reset select scrollIntoView'))),
  () => call(anyElement(), 'setHTMLUnsafe', oneOf(markups)),
  () => call(anyElement(), 'insertAdjacentHTML', oneOf(['beforebegin', 'beforeend']), oneOf(markups)),
  () => call(anyElement(), 'setAttribute', oneOf(attributes), oneOf(strings)),
  () => call(anyElement(), 'toggleAttribute', oneOf(attributes)),
  () => call(anyElement().classList, 'toggle', oneOf('xy')),
  () => call(anyElement().style, 'setProperty', ...oneOf(declarations)),
  () => call(anyElement().style, 'setProperty', ...oneOf(declarations)),
  () => call(oneOf(anyDocument().styleSheets), 'insertRule', `${oneOf(tags)} { ${oneOf(declarations).join(':')} }`),
  () => call(anyElement(), oneOf(['getBoundingClientRect', 'getClientRects', 'checkVisibility'])),
  () => call(keep(getComputedStyle(anyElement())), 'getPropertyValue', oneOf(declarations)[0]),
  () => call(anyElement(), 'attachShadow', {mode: 'open', slotAssignment: oneOf(['named', 'manual'])}).innerHTML = '<slot name=a></slot><slot></slot>',
  () => call(anyNode(), 'addEventListener', oneOf(eventTypes), meddle, {once: true, capture: !below(2)}),
  () => call(anyNode(), 'dispatchEvent', keep(new MouseEvent(oneOf(eventTypes), {bubbles: true, composed: true, relatedTarget: anyNode()}))),
  (node = anyNode()) => call(oneOf(ranges), oneOf(['setStart', 'setEnd']), node, anyOffset(node)),
  (from = anyNode(), to = anyNode()) => call(anyDocument().getSelection(), 'setBaseAndExtent', from, anyOffset(from), to, anyOffset(to)),
  () => call(Object.assign(anyDocument(), {designMode: oneOf(['on', 'on', 'off'])}), 'execCommand', oneOf(commands), false, anyString()),
  () => oneOf(rareMoves)(), () => oneOf(rareMoves)(),
  () => construct(oneOf(interfaces)),
  () => keep(anyElement()[oneOf(words('style dataset attributes sheet validity files labels elements options rows relList'))]),
]

let rareMoves = [
  () => ranges.keep(call(anyDocument(), 'createRange')),
  () => call(anyDocument(), oneOf(['createTreeWalker', 'createNodeIterator']), anyNode(), -1, () => (meddle(), 1 + below(3))),
  () => call(keep(new (oneOf([MutationObserver, ResizeObserver, IntersectionObserver]))(keep)), 'observe', anyElement(), {childList: true, subtree: true}),
  () => call(new DOMParser, 'parseFromString', oneOf(markups), oneOf(['text/html', 'image/svg+xml'])),
  () => call(anyElement(), 'animate', [{opacity: 0}, {opacity: 1}], 0),
  () => call(anyElement(), 'getContext', '2d'),
  () => call(anyDocument(), 'createElementNS', 'http://www.w3.org/2000/svg', oneOf(words('svg g a use text circle style foreignObject'))),
  () => keep(new FormData(oneOf(anyDocument().forms))),
  (target = anyDocument()) => target !== document && call(target, oneOf(['open', 'write', 'close']), oneOf(markups)),
  () => Array.from({length: 2000}, () => new Text().addEventListener('a', () => {})), // garbage, which brings on a collection
]

// A callback may make calls of its own, but only so many in a round, and none while the page is checked.
let meddlesLeft = 0

function meddle() {
  if (meddlesLeft-- > 0) move()
}

function move() {
  try {
    oneOf(moves)()
  } catch (error) {
    if (error.name === 'InternalError') throw error // Most calls are wrong, and throw as they should.
  }
}

function begin(seed) {
  randomState = Math.imul(seed, 2654435761)
  // A sequence that keeps to a few things gets deeper into them.
  moves = someOf(moves, 4 + below(30))
  rareMoves = someOf(rareMoves, 3)
  markups = someOf(markups, 2 + below(12))
  declarations = someOf(declarations, 4 + below(30))
  attributes = someOf(attributes, 3 + below(20))
  for (const name of ['x-a', 'x-b']) {
    const custom = class extends HTMLElement {
      static observedAttributes = attributes
      static formAssociated = name === 'x-b'
      constructor() { keep(super().attachInternals()) }
    }
    for (const when of words('connected disconnected adopted attributeChanged formAssociated formDisabled')) custom.prototype[when + 'Callback'] = meddle
    customElements.define(name, custom)
  }
  nodes.keep(document)
  others.keep(document.getElementsByTagName('*'))
  ranges.keep(new Range)
}

// round makes calls, and returns what is then wrong with the page.
function round(calls) {
  if (!document.body?.isConnected || !(document.body instanceof HTMLBodyElement)) {
    document.replaceChildren()
    document.appendChild(document.createElement('html')).innerHTML = '<body>'
  }
  for (let i = document.querySelectorAll('*').length; i < 60; i += 10) document.body.appendChild(document.createElement('div')).setHTMLUnsafe(oneOf(markups))
  trace.length = 0
  meddlesLeft = calls / 4
  for (; calls; calls--) {
    move()
    if (!below(8)) document.documentElement?.getBoundingClientRect() // so that there are boxes to update
  }
  meddlesLeft = 0
  const fault = firstFault()
  return fault ? `${fault}, after\n${trace.join('\n')}` : ''
}
