// Captures this frame's part of an engine.View. The constants are those of package engine.
const Kind = { element: 0, text: 1, document: 2 }
const Flag = { checked: 1, indeterminate: 2, focused: 8, modal: 16, treeScope: 32, generated: 64 }
const childless = new Set(['input', 'textarea', 'img', 'br', 'iframe', 'frame', 'select', 'option', 'optgroup', 'svg'])

const runs = script => /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i.test((attribute(script, 'type') ?? '').trim())

function capture() {
  // A node is six numbers (ID, end, style, kind, flags, count of attributes) and these strings: tag,
  // text, and each attribute's name and value.
  const numbers = [], strings = []
  const styles = [{ Display: 'none' }], styleIndex = new Map()
  const active = focused()
  const plainText = !/html|xml|^(image|video|audio)\//.test(document.contentType)
  let hasScripts = false, generating = generatingElements()

  function open(id, style, kind, flags, tag, text) {
    strings.push(tag, text)
    return numbers.push(id, numbers.length / 6 + 1, style, kind, flags, 0) - 6
  }
  const close = at => { numbers[at + 1] = numbers.length / 6 }

  function intern(style) {
    const key = JSON.stringify(style)
    if (!styleIndex.has(key)) styleIndex.set(key, styles.push(style) - 1)
    return styleIndex.get(key)
  }

  function generated(element, pseudo, style) {
    const text = generatedText(element, pseudo)
    if (text) open(0, style, Kind.text, Flag.generated, '', text)
  }

  // A parent's style is zero when its children are not rendered.
  function visit(node, parentStyle, rendered) {
    const type = nodeType(node)
    if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) open(0, parentStyle, Kind.text, 0, '', node.data)
    else if (type === Node.ELEMENT_NODE) visitElement(node, rendered)
  }

  function visitElement(element, rendered) {
    const tag = localName(element)
    if (tag === 'script' && element.firstChild?.nodeType !== 1 && attribute(element, 'type')?.trim().toLowerCase() !== 'application/ld+json') {
      hasScripts ||= runs(element)
      return
    }
    // The <div> is the viewer that Chrome puts beside JSON.
    if (tag === 'style' || tag === 'template' || tag === 'noscript' || plainText && tag === 'div') return

    const computed = rendered && getComputedStyle(element)
    const display = rendered ? computed.display : 'none'
    const style = display === 'none' || display === '' ? 0 : intern(styleOf(element, tag, computed, display))
    const root = shadowOf(element)
    const assigned = tag === 'slot' && element.assignedNodes?.()

    let flags = element === active && (tag !== 'body' || element.isContentEditable && document.hasFocus()) ? Flag.focused : 0, text = ''
    if (root || assigned) flags |= Flag.treeScope
    if (tag === 'input') {
      text = element.type === 'file' ? Array.from(element.files, file => file.name).join(', ') : element.value ?? ''
      if (element.checked) flags |= Flag.checked
      if (element.indeterminate) flags |= Flag.indeterminate
    } else if (tag === 'textarea') text = element.value ?? ''
    else if (tag === 'option' && element.selected) flags |= Flag.checked
    else if (tag === 'dialog' && element.matches(':modal')) flags |= Flag.modal

    const at = open(idOf(element), style, Kind.element, flags, tag, text)
    const names = attributeNames(element)
    for (const name of names) strings.push(name, attribute(element, name) ?? '')
    numbers[at + 5] = names.length
    if (tag === 'iframe') return

    const inner = style && (display === 'inline' || computed.contentVisibility !== 'hidden') ? style : 0
    const outerGenerating = generating
    if (root) generating = null // the shadow tree's sheets can style the host and its children too
    const generates = inner && !childless.has(tag) && (generating?.has(element) ?? true)
    if (generates) generated(element, '::before', inner)
    if (assigned?.length) for (const child of assigned) visit(child, inner, inner !== 0)
    else for (let child = firstChild(root ?? element); child; child = nextSibling(child)) visit(child, inner, inner !== 0)
    if (generates) generated(element, '::after', inner)
    generating = outerGenerating
    close(at)
  }

  dropCollected()
  const style = intern({ Display: 'block', Visibility: 'visible', Position: 'static', Opacity: 1, FontSize: 16 })
  const at = open(idOf(document), style, Kind.document, 0, '', document.baseURI)
  strings.push('origin', origin)
  numbers[at + 5] = 1
  if (document.documentElement) visitElement(document.documentElement, true)
  close(at)
  // One string crosses the protocol many times faster than the arrays would.
  return JSON.stringify({
    URL: location.href, Title: document.title, PlainText: plainText, HasScripts: hasScripts,
    Numbers: numbers, Strings: strings, Styles: styles,
  })
}
