// Prepares elements for real input, and does what input cannot.
const describe = element => {
  const name = element.id && typeof element.id === 'string' ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : ''
  const text = (element.innerText ?? '').replace(/\s+/g, ' ').trim().slice(0, 60)
  return JSON.stringify(localName(element) + name.slice(0, 40)) + (text && ` with the text ${JSON.stringify(text)}`)
}

const painted = () => new Promise(resolve => {
  if (!matchMedia('(scripting: enabled)').matches) resolve() // a sandbox runs no callback
  setTimeout(resolve, 100) // a frame that is out of sight never paints
  requestAnimationFrame(() => requestAnimationFrame(resolve))
})

function elementAt(x, y) {
  let element = document.elementFromPoint(x, y)
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) element = inner
  return element
}

function boxesOf(element) {
  const range = new Range()
  range.selectNodeContents(element)
  // An element with no box of its own may still show its contents.
  return [...element.getClientRects(), ...range.getClientRects()].filter(box => box.width >= 1 && box.height >= 1).slice(0, 8)
}

// aim looks for a point at which the pointer reaches element, and else names what is in the way.
function aim(element) {
  let cover
  for (const target of [element, ...element.labels ?? []]) {
    for (const box of boxesOf(target)) {
      const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth)
      const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight)
      if (right <= left || bottom <= top) continue
      for (const [across, down] of [[.5, .5], [.1, .5], [.9, .5], [.5, .1], [.5, .9]]) {
        const x = left + (right - left) * across, y = top + (bottom - top) * down
        const hit = elementAt(x, y)
        // Slotted text is hit as its host.
        if (holds(target, hit) || hit && shadowOf(hit) && holds(hit, target) && target.querySelector('slot')) return { X: x, Y: y }
        cover ??= hit
      }
    }
  }
  return { cover }
}

const moving = element => document.getAnimations().filter(animation =>
  animation.playState === 'running' && animation.effect?.getComputedTiming().endTime <= 2000 && holds(animation.effect.target, element))

// reach scrolls an element into view and returns a point on it, in this frame's viewport.
async function reach(id) {
  const element = nodeOf(id)
  if (element.checkVisibility()) element.scrollIntoViewIfNeeded()
  let point = aim(element)
  if (point.X === undefined) await Promise.allSettled(moving(element).map(animation => animation.finished))
  // A sticky bar may cover one part of the viewport and not another.
  for (const block of ['center', 'end', 'start']) {
    if (point.X !== undefined) return point
    ;(boxesOf(element).length ? element : element.labels?.[0] ?? element).scrollIntoView({ block, inline: 'center', behavior: 'instant' })
    point = aim(element)
  }
  if (point.X !== undefined) return point
  if (getComputedStyle(element).pointerEvents === 'none' && !element.labels?.length) {
    refuse('refused', 'the element takes no clicks (pointer-events: none): the page may want something else done first')
  }
  if (!point.cover) refuse('refused', 'the element takes up no space that the pointer can reach: open what holds it first')
  refuse('refused', `the element is covered by ${describe(point.cover)}: close or answer that first`)
}

// reachThrough turns a point in a frame into one in this document, which holds the frame's element.
function reachThrough(id, x, y) {
  const owner = nodeOf(id)
  const place = () => {
    const { left, top, scale } = frameSpace(owner)
    return { X: left + x * scale, Y: top + y * scale }
  }
  let point = place()
  if (elementAt(point.X, point.Y) !== owner) {
    owner.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' })
    point = place()
    if (point.Y < 0 || point.Y >= innerHeight) scrollBy({ top: point.Y - innerHeight / 2, behavior: 'instant' })
    point = place()
  }
  const hit = elementAt(point.X, point.Y)
  if (hit !== owner) refuse('refused', `the element's frame is ${hit ? 'covered by ' + describe(hit) : 'out of sight'}: close or answer that first`)
  return point
}

// boxOf returns an element's box in this frame's viewport, after bringing it there.
function boxOf(id) {
  const element = nodeOf(id)
  element.scrollIntoViewIfNeeded()
  const { x, y, width, height } = element.getBoundingClientRect()
  if (!width || !height) refuse('refused', 'the element takes up no space, so there is nothing to picture')
  return { X: x, Y: y, Width: width, Height: height }
}

const ownerOffset = id => {
  const { X, Y } = boxOf(id), owner = nodeOf(id)
  return { X: X + owner.clientLeft, Y: Y + owner.clientTop }
}

function focusOn(id) {
  const element = nodeOf(id)
  let host = element
  while (host.parentElement?.isContentEditable) host = host.parentElement
  host.focus()
  if (!holds(host, focused()) && !host.isContentEditable) refuse('refused', 'the element does not take the focus: try clicking it')
  return element
}

function focusElement(id) {
  focusOn(id)
}

// focusEnd focuses an element for typing after what it holds, unless the caret is in it already.
function focusEnd(id) {
  // A body counts as focused in a frame that never had the focus.
  if (nodeOf(id) === focused() && document.hasFocus()) return
  const element = focusOn(id)
  if (element.isContentEditable) getSelection().selectAllChildren(element)
  else if (element.select) element.select()
  else return
  getSelection().modify('move', 'forward', 'documentboundary')
}

function announce(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  element.dispatchEvent(new Event('change', { bubbles: true }))
}

// selectContents selects as a person would, within text, and lets an editor hear of it before the next key.
async function selectContents(element) {
  if (element.parentElement?.isContentEditable || !document.execCommand('selectAll')) getSelection().selectAllChildren(element)
  await painted()
}

// beginFill selects what a field holds and returns true, or fills a picker, which takes no text.
async function beginFill(id, text) {
  const element = nodeOf(id)
  const type = localName(element) === 'input' ? element.type : ''
  if (type === 'number' && text.trim() && !Number.isFinite(+text)) refuse('invalid', 'the field takes a number, such as 12 or 3.5')
  const form = {
    date: '2024-03-31', time: '13:45', 'datetime-local': '2024-03-31T13:45', month: '2024-03', week: '2024-W13',
    color: '#336699', range: '5',
  }[type]
  if (!form) {
    focusOn(id)
    if (element.select) element.select()
    else await selectContents(element)
    return true
  }
  const trial = element.cloneNode()
  trial.value = text = text.trim()
  if (text && (!trial.value || type === 'color' && trial.value !== text.toLowerCase() || type === 'range' && +trial.value !== +text)) {
    refuse('invalid', `the ${type} field does not take that value: write one within its limits, in the form ${form}`)
  }
  element.focus()
  element.value = text
  announce(element)
  return false
}

// offerPaste returns true if the page leaves the paste to the browser. The machine's clipboard is not touched.
function offerPaste(id, text) {
  const clipboardData = new DataTransfer()
  clipboardData.setData('text/plain', text)
  return focusOn(id).dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }))
}

function choose(id, optionIDs) {
  const select = nodeOf(id), chosen = optionIDs.map(nodeOf)
  select.focus()
  select.selectedIndex = -1
  for (const option of chosen) option.selected = true
  announce(select)
}

function submit(id) {
  const element = nodeOf(id)
  const form = element instanceof HTMLFormElement ? element : element.form ?? element.closest('form')
  if (!form) refuse('refused', 'the element is in no form: click the button that sends it')
  const submits = control => control.form === form && (control.type === 'submit' || control.type === 'image')
  const submitter = [element, ...form.getRootNode().querySelectorAll('button, input')].find(submits)
  if (submitter?.disabled) refuse('refused', "the form's submit button is disabled: complete the form first")
  HTMLFormElement.prototype.requestSubmit.call(form, submitter)
}

function setAttribute(id, name, value) {
  const element = nodeOf(id)
  try {
    element.setAttribute(name, value)
  } catch (error) {
    refuse('invalid', error.message)
  }
}

const isFileInput = id => localName(nodeOf(id)) === 'input' && nodeOf(id).type === 'file'

// changed resolves when the document changes, or after ms.
const changed = ms => new Promise(resolve => {
  const observer = new MutationObserver(finish), limit = setTimeout(finish, ms)
  function finish() {
    observer.disconnect()
    clearTimeout(limit)
    resolve()
  }
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true })
})

// A control that stops a submission is told to the engine, through a binding of this world.
addEventListener('invalid', event => {
  const control = event.composedPath()[0]
  // A script's checkValidity fires the same event, but moves no focus.
  setTimeout(() => {
    if (focused() === control) reportInvalid(`${idOf(control)} ${control.validationMessage}`)
  })
}, true)

// A link that starts a download is told in the same way.
globalThis.navigation?.addEventListener('navigate', event => event.downloadRequest !== null && globalThis.reportDownload?.(''))
