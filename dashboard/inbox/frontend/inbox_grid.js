function copyOf(root, name) {
  return root.getElementById(name).content.firstElementChild.cloneNode(true);
}

function cardOf(root, photo, isTicked) {
  const card = copyOf(root, "card");
  const [picture, box, time, name, by] = card.children;
  picture.src = photo.picture;
  Object.assign(box, { value: photo.id, checked: isTicked });
  [time.textContent, name.textContent, by.textContent] = [photo.time, photo.name, photo.by];
  return card;
}

export default function render({ data: photos, parentElement: root, setTriggerValue }) {
  const boxesIn = (part) => [...part.querySelectorAll(".card input")];
  const ticked = () => boxesIn(root).filter((box) => box.checked).map((box) => box.value);
  const [days, all, before] = [root.querySelector(".days"), root.querySelector(".all"), ticked()];

  days.replaceChildren();
  photos.forEach((photo, index) => {
    if (photo.day !== photos[index - 1]?.day) {
      const section = days.appendChild(copyOf(root, "day"));
      section.querySelector("b").textContent = photo.day || "No date";
      section.classList.toggle("undated", !photo.day);
    }
    days.lastChild.querySelector(".cards").append(cardOf(root, photo, before.includes(photo.id)));
  });

  const groups = new Map([...days.children].map((section) => [section.querySelector("input"), boxesIn(section)]));
  groups.set(all, boxesIn(root));
  function update({ target } = {}) {
    for (const box of groups.get(target) ?? []) box.checked = target.checked;
    for (const [head, boxes] of groups) head.checked = boxes.every((box) => box.checked);
    const count = ticked().length;
    root.querySelector("[role=status]").textContent = `All on this page · ${count} of ${photos.length} ticked`;
    for (const button of root.querySelectorAll("button")) button.disabled = !count;
  }
  days.onchange = all.onchange = update;
  for (const button of root.querySelectorAll("button")) {
    button.onclick = ({ detail }) => detail < 2 && setTriggerValue("choice", { action: button.value, ids: ticked() });
  }
  update();
}
