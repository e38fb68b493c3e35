// One tooltip for every element with a `data-tip` attribute, shown on hover and on keyboard focus.

const DELAY_MS = 300;
const GAP = 6;

/** The element around `target` that has something to say: a tip, or text that does not fit its cell. */
function explained(target: Element): HTMLElement | null {
  const cell = target.closest<HTMLElement>("[role=gridcell], .entry > span, .share-label, .badge, .origin");
  return target.closest<HTMLElement>("[data-tip]") ?? (cell && cell.scrollWidth > cell.clientWidth ? cell : null);
}

export function installTooltips(): void {
  const tip = document.createElement("div");
  Object.assign(tip, { id: "tooltip", role: "tooltip", popover: "manual" });
  let owner: HTMLElement | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const hide = (): void => {
    clearTimeout(timer);
    owner?.removeAttribute("aria-describedby");
    owner = null;
    tip.remove();
  };

  const show = (element: HTMLElement): void => {
    if (!element.isConnected) return;
    tip.textContent = element.dataset.tip ?? element.textContent;
    element.setAttribute("aria-describedby", tip.id);
    (element.closest("dialog, main, header") ?? document.body).append(tip);
    tip.showPopover();
    const [box, { width, height }] = [element.getBoundingClientRect(), tip.getBoundingClientRect()];
    const left = Math.max(GAP, Math.min(box.left + (box.width - width) / 2, innerWidth - width - GAP));
    const top = box.top > height + 2 * GAP ? box.top - height - GAP : box.bottom + GAP;
    Object.assign(tip.style, { left: `${String(left)}px`, top: `${String(top)}px` });
  };

  const follow = ({ target, type }: Event): void => {
    const element = target instanceof Element ? explained(target) : null;
    if (element === owner) return;
    hide();
    // A tap focuses a term, which is the only way to ask about it without a pointer that hovers.
    if (!element || (type === "focusin" && !element.matches(":focus-visible, .term"))) return;
    owner = element;
    timer = setTimeout(show, DELAY_MS, element);
  };

  addEventListener("pointerover", follow);
  addEventListener("focusin", follow);
  for (const type of ["focusout", "pointerdown", "keydown"]) addEventListener(type, hide, true);
}
