// What holds of a page whatever was done to it. Each cache of the engine is compared with a plain walk.
'use strict'

class Fault extends Error {}

function expect(holds, node, what) {
  if (!holds) throw new Fault(`${describe(node)}: ${what}`)
}

const same = (a, b) => a.length === b.length && Array.prototype.every.call(a, (item, i) => item === b[i])

// read gets past the names that a form's controls and a document's images give it.
const read = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node)

// checkTree returns the elements under a node, in tree order.
function checkTree(parent, elements = []) {
  const children = []
  for (let node = read(parent, 'firstChild'); node; node = read(node, 'nextSibling')) {
    expect(node.parentNode === parent && node.previousSibling === (children.at(-1) ?? null), node, 'is not linked to its parent')
    expect(node.ownerDocument === (parent.ownerDocument ?? parent) && node.isConnected === parent.isConnected, node, 'is not in its parent\'s document')
    expect(!node.assignedSlot || node.assignedSlot.assignedNodes().includes(node), node, 'is not in its slot')
    children.push(node)
    if (node.nodeType === 1) checkTree(node, (elements.push(node), elements))
  }
  expect(same(parent.childNodes, children) && parent.lastChild === (children.at(-1) ?? null), parent, 'has stale childNodes')
  expect(!parent.children || same(parent.children, children.filter(node => node.nodeType === 1)), parent, 'has stale children')
  return elements
}

function checkRoot(root) {
  const elements = checkTree(root)
  if (!root.querySelectorAll) return
  const kinds = Array.from(root.childNodes, node => ({1: 'e', 3: 't', 10: 'd'})[node.nodeType]).join('')
  expect(root.nodeType !== 9 || /^d?e?$/.test(kinds), root, `has the children ${kinds}`)
  expect(same(root.querySelectorAll('*'), elements), root, 'querySelectorAll differs from a walk')
  expect(!root.getElementsByClassName || same(root.getElementsByClassName('x'), root.querySelectorAll('.x')), root, 'has a stale collection')
  for (const id of root.getElementById ? 'abc' : '') {
    expect(root.getElementById(id) === (elements.find(element => element.getAttributeNS(null, 'id') === id) ?? null), root, `has the wrong #${id}`)
  }
  expect(!root.activeElement || root.activeElement.getRootNode() === root, root, 'has its focus elsewhere')
  for (const element of elements) {
    checkControl(element, elements)
    if (element.shadowRoot) checkRoot(element.shadowRoot)
    if (element.contentDocument) checkRoot(element.contentDocument)
  }
}

function checkControl(element, elements) {
  const kind = element[Symbol.toStringTag]
  if (kind === 'HTMLFormElement') {
    for (const control of element.elements) expect(control.localName === 'x-b' || control.form === element, control, 'is listed by another form')
  } else if (kind === 'HTMLSelectElement') {
    const chosen = Array.from(element.options).filter(option => option.selected)
    expect(same(element.selectedOptions, chosen) && element.selectedIndex === (chosen[0]?.index ?? -1), element, 'has a stale selection')
    expect(element.multiple || chosen.length < 2, element, 'has two options selected')
  } else if (kind === 'HTMLInputElement') {
    expect(!element.form || element.type === 'image' || Array.from(element.form.elements).includes(element), element, 'is not listed by its form')
    expect(element.selectionStart <= element.selectionEnd && element.selectionEnd <= element.value.length, element, 'selects more than its text')
  }
}

function checkRange(range) {
  const {startContainer: start, endContainer: end} = range
  const length = node => node.nodeType === 1 || node.data === undefined ? node.childNodes.length : node.data.length
  expect(start.getRootNode() === end.getRootNode(), start, 'starts a range that ends in another tree')
  expect(range.startOffset <= length(start) && range.endOffset <= length(end), start, 'starts a range with an offset past the end')
  expect(range.compareBoundaryPoints(Range.START_TO_END, range) >= 0, start, 'starts a range that runs backwards')
}

function appearance(element) {
  const {display, visibility, fontSize} = getComputedStyle(element), {width, height} = element.getBoundingClientRect()
  return `${display} ${visibility} ${fontSize} ${width.toFixed(1)}x${height.toFixed(1)} at ${element.offsetLeft},${element.offsetTop}`
}

// Styles and boxes that were updated change by change are those of a fresh start.
function checkAppearance() {
  const elements = Array.from(document.querySelectorAll('*')), updated = elements.map(appearance), sheet = new CSSStyleSheet
  sheet.replaceSync(':root { display: none !important }')
  const adopted = Array.from(document.adoptedStyleSheets)
  document.adoptedStyleSheets = [...adopted, sheet]
  document.documentElement?.getBoundingClientRect()
  document.adoptedStyleSheets = adopted
  elements.forEach((element, i) => expect(appearance(element) === updated[i], element, `was ${updated[i]}, and afresh is ${appearance(element)}`))
}

function firstFault() {
  try {
    new Set([document, ...nodes].map(node => node.getRootNode())).forEach(checkRoot)
    ranges.forEach(checkRange)
    if (getSelection().rangeCount) checkRange(getSelection().getRangeAt(0))
    checkAppearance()
  } catch (error) {
    return error instanceof Fault ? error.message : `${error}\n${error.stack}`
  }
}
