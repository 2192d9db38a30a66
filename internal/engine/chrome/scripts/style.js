// Reads an element's engine.Style. Lengths are the computed ones and never layout's, so that the
// result is a function of style alone, as on the other engines.
const auto = { Px: 0, Known: false }
const pixels = px => ({ Px: px, Known: true })
const replaced = new Set(['img', 'iframe', 'svg', 'video', 'canvas', 'object', 'embed'])

function lengthOf(value) {
  return value?.unit === 'px' || value?.unit === 'percent' && value.value === 0 ? pixels(value.value) : auto
}

function sizeOf(map, name) {
  let size = lengthOf(map.get(name))
  const most = lengthOf(map.get('max-' + name))
  if (most.Known && (size.Known ? most.Px < size.Px : most.Px <= 1)) size = most
  if (!size.Known) return size
  const least = lengthOf(map.get('min-' + name))
  return least.Px > size.Px ? least : size
}

function readTransform(style, computed, map) {
  const [x, y] = computed.translate.split(' ')
  const matrixAt = size => {
    const shift = (text = '') => text.endsWith('px') ? parseFloat(text) : text.endsWith('%') ? parseFloat(text) * size / 100 : 0
    let matrix = new DOMMatrix().translate(shift(x), shift(y))
    for (const part of computed.transform === 'none' ? [] : map.get('transform')) {
      if (part instanceof CSSTranslate) matrix = matrix.translate(shift(`${part.x}`), shift(`${part.y}`))
      // Chrome calls a matrix 2D that its own rounding has taken out of the plane, and then refuses it.
      else matrix = matrix.multiply(new DOMMatrix(part.toMatrix().toFloat64Array()))
    }
    return matrix
  }
  const matrix = matrixAt(0), larger = matrixAt(1)
  style.TranslateX = pixels(matrix.e)
  style.TranslateY = pixels(matrix.f)
  style.SlideX = larger.e - matrix.e
  style.SlideY = larger.f - matrix.f
  style.ScaledAway = matrix.a * matrix.d === matrix.b * matrix.c || computed.scale.split(' ').slice(0, 2).includes('0')
}

function clippedAway(computed, position) {
  if (position === 'absolute' || position === 'fixed') {
    const [top, right, bottom, left] = computed.clip.slice(5).split(',').map(parseFloat)
    if (right - left <= 1 || bottom - top <= 1) return true
  }
  const path = computed.clipPath
  if (path === 'none') return false
  if (/^(circle|ellipse)\(0(px|%)/.test(path)) return true
  if (path.startsWith('polygon(')) return new Set(path.slice(8, -1).replace(/px|%/g, '').split(', ')).size < 3
  if (!path.startsWith('inset(')) return false
  const sides = path.slice(6).split(/ round|\)/)[0].split(' ').map(side => side.endsWith('%') ? parseFloat(side) : 0)
  const [top, right = top, bottom = top, left = right] = sides
  return top + bottom >= 100 || left + right >= 100
}

function fades(computed) {
  const durations = computed.transitionDuration.split(', ')
  return computed.animationName !== 'none' || computed.transitionProperty.split(', ').some((property, i) =>
    (property === 'all' || property === 'opacity') && parseFloat(durations[i % durations.length]) > 0)
}

const transparent = color => color.startsWith('rgba(') && color.endsWith(', 0)') || color.endsWith('/ 0)')

const isSliver = size => size.Known && size.Px <= 1

// grow forgets the size that a flex item only starts from, as in "height: 0; flex: auto; overflow: hidden".
function grow(element, style, computed, map) {
  if (computed.flexGrow === '0' || style.Position === 'absolute' || style.Position === 'fixed') return
  let outer
  do {
    element = element.assignedSlot ?? element.parentElement ?? element.parentNode?.host
    outer = element && getComputedStyle(element)
  } while (outer?.display === 'contents')
  if (!outer?.display.endsWith('flex')) return
  const [name, key] = outer.flexDirection.startsWith('column') ? ['height', 'Height'] : ['width', 'Width']
  if (!isSliver(lengthOf(map.get('max-' + name)))) style[key] = {}
}

// Each read crosses into the browser, so what cannot apply to an element is not read.
function styleOf(element, tag, computed, display) {
  const position = computed.position
  const style = {
    Display: display, Visibility: computed.visibility, Position: position,
    WhiteSpace: computed.whiteSpaceCollapse, TextTransform: computed.textTransform,
    Opacity: +computed.opacity, FontSize: parseFloat(computed.fontSize),
  }
  if (style.Opacity < 1 && fades(computed)) style.Fades = true
  if (computed.cursor === 'pointer') style.Pointer = true
  if (computed.pointerEvents === 'none') style.NoPointerEvents = true
  if (transparent(computed.color) && !computed.backgroundClip.includes('text')) style.TransparentText = true
  if (clippedAway(computed, position)) style.ClippedAway = true
  const boxed = display !== 'inline' || replaced.has(tag)
  if (!boxed && position === 'static') return style

  const map = styleMap(element)
  if (position !== 'static') {
    style.Left = lengthOf(map.get('left'))
    style.Top = lengthOf(map.get('top'))
    style.Right = lengthOf(map.get('right'))
    style.Bottom = lengthOf(map.get('bottom'))
  }
  if (!boxed) return style
  style.Width = sizeOf(map, 'width')
  style.Height = sizeOf(map, 'height')
  style.TextIndent = lengthOf(map.get('text-indent'))
  style.MarginLeft = lengthOf(map.get('margin-left'))
  style.MarginTop = lengthOf(map.get('margin-top'))
  if (computed.overflow !== 'visible') {
    style.ClipsX = computed.overflowX !== 'visible'
    style.ClipsY = computed.overflowY !== 'visible'
    if (style.ClipsX && isSliver(style.Width) || style.ClipsY && isSliver(style.Height)) grow(element, style, computed, map)
  }
  if (computed.transform !== 'none' || computed.translate !== 'none' || computed.scale !== 'none') readTransform(style, computed, map)
  return style
}

// generatingElements returns the elements of the document's own tree that may have a ::before or an ::after, since
// asking Chrome about each costs a third of a capture. It returns null if the sheets cannot tell, or not as cheaply.
function generatingElements() {
  const selectors = ['q']
  let allowance = document.getElementsByTagName('*').length
  const read = (rules, nested) => {
    if ((allowance -= rules.length) < 0) return false
    for (const rule of rules) {
      if (rule.style?.content || rule.style?.all) {
        if (nested || !rule.selectorText) return false
        selectors.push(rule.selectorText.replace(/::(before|after)(?=,|$)/g, ':is(*)'))
      }
      const inner = rule.cssRules ?? rule.styleSheet?.cssRules
      if (inner?.length && !read(inner, nested || rule instanceof CSSStyleRule || rule instanceof CSSScopeRule)) return false
    }
    return true
  }
  try {
    if (![...document.styleSheets, ...document.adoptedStyleSheets].every(sheet => read(sheet.cssRules, false))) return null
    return selectors.length > 100 ? null : new Set(document.querySelectorAll(selectors.join()))
  } catch {
    return null // a sheet of another origin
  }
}

// generatedText returns the text of an element's ::before or ::after.
function generatedText(element, pseudo) {
  const computed = getComputedStyle(element, pseudo)
  const content = computed.content
  if (content === 'none' || content === 'normal' || computed.display === 'none' || computed.visibility !== 'visible') return ''
  let text = ''
  for (const [token, string] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)"])*\)|"((?:[^"\\]|\\.)*)"|\//gs)) {
    if (token === '/') text = '' // what follows is the text's alternative
    else if (string) text += string.replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)))
  }
  return text
}
