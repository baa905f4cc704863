// Reads the page as a person would: only what is visible, and a plot's values from where marks lie between its ticks.
(() => {
    const PREFIXES = { k: 1e3, M: 1e6, G: 1e9, T: 1e12 };

    const visible = (selector, root = document) =>
        [...root.querySelectorAll(selector)].filter((element) => element.getClientRects().length > 0);

    const centre = (element) => {
        const box = element.getBoundingClientRect();
        return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };

    const valueAt = (mark, axis) => {
        const ticks = visible(`g.${axis}`, mark.closest("svg")).map((tick) => ({
            position: centre(tick.querySelector("path"))[axis],
            value: parseFloat(tick.textContent) * (PREFIXES[tick.textContent.at(-1)] ?? 1),
        }));
        const [first, last] = [ticks[0], ticks.at(-1)];
        const share = (centre(mark)[axis] - first.position) / (last.position - first.position);
        return first.value * (last.value / first.value) ** share;
    };

    globalThis.probe = {
        texts: (selector) => visible(selector).map((element) => element.textContent.trim()),
        tips: (selector) => visible(selector).map((mark) => mark.querySelector("title").textContent),
        values: (selector, axis) => visible(selector).map((mark) => valueAt(mark, axis)),
        widths: (selector) => visible(selector).map((element) => element.getBoundingClientRect().width),
        style: (selector, property) => getComputedStyle(visible(selector)[0])[property],
        tags: (selector) => [...new Set([...document.querySelectorAll(selector)].map((element) => element.localName))],
        overflow: (selector) => visible(selector)[0].scrollWidth - visible(selector)[0].clientWidth,
        cutOff: (selector) =>
            visible(selector)
                .filter((element) => {
                    const box = element.getBoundingClientRect();
                    const frame = element.closest("svg, body").getBoundingClientRect();
                    const spills = element instanceof HTMLElement && element.scrollWidth > element.clientWidth + 1;
                    return spills || box.left < frame.left - 1 || box.right > frame.right + 1;
                })
                .map((element) => element.textContent),
        overprinted: (selector) =>
            visible(selector).flatMap((svg) =>
                [...svg.querySelectorAll(".x text")]
                    .filter(
                        (label, i, all) =>
                            label.getBoundingClientRect().left < all[i - 1]?.getBoundingClientRect().right,
                    )
                    .map((label) => label.textContent),
            ),
        anchors: (selector) => [...document.querySelectorAll(selector)].map((element) => element.id),
        brokenLinks: (selector) =>
            [...document.querySelectorAll(selector)]
                .map((link) => link.getAttribute("href"))
                .filter((address) => !document.getElementById(address.slice(1))),
        aim: (selector, text) => {
            const link = visible(selector).find((element) => element.textContent === text);
            link.scrollIntoView({ block: "center" });
            const line = link.getClientRects()[0];
            return { x: line.x + line.width / 2, y: line.y + line.height / 2 };
        },
    };
})();
