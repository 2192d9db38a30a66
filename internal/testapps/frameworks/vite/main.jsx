import React from 'react'
import { createRoot } from 'react-dom/client'
import Welcome from './welcome.jsx'

function Counter() {
  const [count, setCount] = React.useState(0)
  return <button onClick={() => setCount(count + 1)}>Boats: {count}</button>
}

createRoot(document.getElementById('root')).render(<><main><Welcome /></main><Counter /></>)
