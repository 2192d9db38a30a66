// Reads boxes, scrolls, and watches drags.
const viewportScroller = () => document.scrollingElement ?? document.documentElement

// The number of a scroller is zero for the tab's page.
const scrollerID = box => box === viewportScroller() && window === top ? 0 : idOf(box)

function* scrollersAround(node) {
  for (; node; node = node.assignedSlot ?? parentNode(node) ?? node.host) {
    if (node instanceof Element && node !== viewportScroller() && /auto|scroll/.test(getComputedStyle(node).overflow)) yield node
  }
}

function* elementsIn(root) {
  for (const element of root.querySelectorAll('*')) {
    yield element
    if (shadowOf(element)) yield* elementsIn(shadowOf(element))
  }
}

const areaOf = box => box.clientWidth * box.clientHeight

// takesWheel says whether a person could scroll a box along an axis, were there more of it.
function takesWheel(box, axis) {
  const overflow = element => getComputedStyle(element)['overflow' + axis]
  if (box !== viewportScroller()) return /auto|scroll/.test(overflow(box))
  const own = overflow(document.documentElement)
  return !/hidden|clip/.test(own === 'visible' && document.body ? overflow(document.body) : own)
}

// firstWithRange chooses what to scroll. For an element that is a pane which fills half of it, as the rows of a data
// grid do, or else what is around it. For the page it is the viewport, the pane under its middle, or the largest in sight.
function firstWithRange(target, axis) {
  const hasRange = box => (axis === 'Y' ? box.scrollHeight > box.clientHeight : box.scrollWidth > box.clientWidth) && takesWheel(box, axis)
  if (target) {
    const inside = [target, ...shadowOf(target) ? elementsIn(shadowOf(target)) : [], ...elementsIn(target)]
    const { width, height } = target.getBoundingClientRect()
    return [...inside.filter(box => 2 * areaOf(box) >= width * height), ...scrollersAround(target), viewportScroller()].find(hasRange)
  }
  const around = [...scrollersAround(elementAt(innerWidth / 2, innerHeight / 2))]
  return [...around.filter(isPinned), viewportScroller(), ...around].find(hasRange) ??
    [...elementsIn(document)].filter(box => hasRange(box) && aim(box).X !== undefined).sort((a, b) => areaOf(b) - areaOf(a))[0]
}

// Under a dialog that scrolls, the page stays where it is.
const isPinned = box => !!box && (getComputedStyle(box).position === 'fixed' || isPinned(box.parentElement))

let wheelWasTaken = false

// wheel scrolls what a wheel over the element, or the middle of the page, would, and names that.
function wheel(id, left, top) {
  const target = id ? nodeOf(id) : null, box = firstWithRange(target, top ? 'Y' : 'X')
  if (target && (!box || holds(target, box))) target.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
  const { x, y, width, height } = target?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight)
  const clientX = x + width / 2, clientY = y + height / 2, hit = elementAt(clientX, clientY)
  const under = target && !holds(target, hit) ? target : hit ?? document
  wheelWasTaken = !under.dispatchEvent(
    new WheelEvent('wheel', { deltaX: left, deltaY: top, clientX, clientY, view: window, bubbles: true, cancelable: true, composed: true }))
  if (!wheelWasTaken) box?.scrollBy({ left, top, behavior: 'instant' })
  return scrollerID(box ?? viewportScroller())
}

const overflows = box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth

function scrollToPlace(id, left, top) {
  if (id) {
    const element = nodeOf(id)
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' })
    return scrollerID([...scrollersAround(element)].find(box => box !== element && overflows(box)) ?? viewportScroller())
  }
  const box = firstWithRange(null, left && !top ? 'X' : 'Y') ?? viewportScroller()
  box.scrollTo({ left, top, behavior: 'instant' })
  return scrollerID(box)
}

function scrollPosition(id) {
  const box = id ? nodeOf(id) : viewportScroller()
  const MaxX = box.scrollWidth - box.clientWidth, MaxY = box.scrollHeight - box.clientHeight
  const Taken = wheelWasTaken
  wheelWasTaken = false
  // Right-to-left text and reversed flex boxes count from the other end.
  const X = box.scrollLeft < 0 ? MaxX + box.scrollLeft : box.scrollLeft, Y = box.scrollTop < 0 ? MaxY + box.scrollTop : box.scrollTop
  return { X, Y, MaxX, MaxY, LockedX: !takesWheel(box, 'X'), LockedY: !takesWheel(box, 'Y'), Taken }
}

function boxes(ids) {
  return ids.map(id => {
    const element = nodesByID.get(id)?.deref()
    if (!element?.isConnected) return { X: 0, Y: 0, Width: 0, Height: 0, Reachable: false }
    const { x, y, width, height } = element.getBoundingClientRect()
    return { X: x, Y: y, Width: width, Height: height, Reachable: aim(element).X !== undefined }
  })
}

// frameSpace says where a frame's viewport starts in this one, and how it is scaled.
function frameSpace(owner) {
  const box = owner.getBoundingClientRect(), computed = getComputedStyle(owner)
  const scale = box.width / owner.offsetWidth || 1
  return {
    left: box.left + (owner.clientLeft + parseFloat(computed.paddingLeft)) * scale,
    top: box.top + (owner.clientTop + parseFloat(computed.paddingTop)) * scale,
    scale,
  }
}

// boxesThrough turns boxes in a frame into boxes in this document, which holds the frame's element.
function boxesThrough(id, inner) {
  const owner = nodeOf(id), { left, top, scale } = frameSpace(owner)
  return inner.map(box => {
    if (!box.Width && !box.Height) return box
    const X = left + box.X * scale, Y = top + box.Y * scale, Width = box.Width * scale, Height = box.Height * scale
    const Reachable = box.Reachable && [.5, .1, .9].some(part => elementAt(X + Width * part, Y + Height * part) === owner)
    return { X, Y, Width, Height, Reachable }
  })
}

function hitAt(x, y) {
  const element = elementAt(x, y)
  if (!element || !/^i?frame$/.test(localName(element))) return { ID: element ? idOf(element) : 0 }
  const { left, top, scale } = frameSpace(element)
  return { ID: idOf(element), Inside: { X: (x - left) / scale, Y: (y - top) / scale } }
}

function computedStyle(id, names) {
  const computed = getComputedStyle(nodeOf(id))
  return names.map(name => computed.getPropertyValue(name))
}

let dragStart
function watchDrag() {
  dragStart = undefined
  addEventListener('dragstart', noteDrag, true)
}
const noteDrag = event => { dragStart = event }
const dragBegan = () => !!dragStart && !dragStart.defaultPrevented

let dropped = false
function watchDrop() {
  dropped = false
  addEventListener('drop', noteDrop, true)
}
const noteDrop = () => { dropped = true }
const wasDropped = () => dropped

const newFileCarrier = () => Object.assign(document.createElementNS('http://www.w3.org/1999/xhtml', 'input'), { type: 'file', multiple: true })

// dropFiles drops the files of an input on an element, and says whether the page accepted them.
async function dropFiles(id, carrier) {
  const { X: clientX, Y: clientY } = await reach(id), under = elementAt(clientX, clientY), dataTransfer = new DataTransfer()
  for (const file of carrier.files) dataTransfer.items.add(file)
  const cancels = type => !under.dispatchEvent(
    new DragEvent(type, { dataTransfer, clientX, clientY, view: window, bubbles: true, cancelable: true, composed: true }))
  cancels('dragenter')
  const accepted = cancels('dragover')
  cancels(accepted ? 'drop' : 'dragleave')
  return accepted
}
