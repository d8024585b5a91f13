// The body of a function that Screen.java runs in the page. It lists what is wrong with the layout.
const [fingerPx, characterTop, characterBottom] = arguments;
const faults = [];
const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const nameOf = (element) => (element?.id ? `#${element.id}` : `"${element?.textContent.trim().slice(0, 30)}"`);
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;

const character = {
  left: innerWidth / 2 - 40,
  right: innerWidth / 2 + 40,
  top: innerHeight * characterTop,
  bottom: innerHeight * characterBottom,
};
const showsCharacter = shown('#view').length > 0 && shown('.card').length === 0;
const parts = shown('.panel, #stick, #minimap, .hint > *');
parts.forEach((part, i) => {
  const box = part.getBoundingClientRect();
  if (box.left < 0 || box.top < 0 || box.right > innerWidth + 0.5 || box.bottom > innerHeight + 0.5)
    faults.push(`${nameOf(part)} is cut off`);
  if (showsCharacter && overlap(box, character)) faults.push(`${nameOf(part)} covers the character`);
  for (const other of parts.slice(0, i))
    if (overlap(box, other.getBoundingClientRect())) faults.push(`${nameOf(part)} overlaps ${nameOf(other)}`);
});

for (const each of shown('button, input, select, a, #stick')) {
  const control = each.type === 'checkbox' ? each.closest('label') : each;
  control.scrollIntoView({ block: 'nearest' });
  // A script can scroll what a finger cannot.
  for (let outer = control.parentElement; outer; outer = outer.parentElement)
    if ((outer.scrollTop || outer.scrollLeft) && getComputedStyle(outer).overflowY !== 'auto')
      faults.push(`${nameOf(each)} is out of reach`);
  const { x, y, width, height } = control.getBoundingClientRect();
  if (Math.min(width, height) < fingerPx - 0.5) faults.push(`${nameOf(each)} is only ${width} by ${height}`);
  for (const [across, down] of [[0.5, 0.5], [0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]]) {
    const top = document.elementFromPoint(x + across * width, y + down * height);
    if (!control.contains(top)) faults.push(`${nameOf(each)} is under ${nameOf(top)}`);
  }
}
return [...new Set(faults)];
