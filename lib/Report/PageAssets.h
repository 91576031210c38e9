// The page's style sheet and script. Neither ever holds text of the user's.

#ifndef ACC2CUDA_LIB_REPORT_PAGEASSETS_H
#define ACC2CUDA_LIB_REPORT_PAGEASSETS_H

#include <string_view>

namespace acc2cuda {

constexpr std::string_view PageStyle = R"css(
:root {
  color-scheme: light dark;
  --paper: light-dark(#ffffff, #16191e);  --ink: light-dark(#1f2328, #d8dee6);
  --faint: light-dark(#68717c, #8a94a0);  --rule: light-dark(#d5dae0, #343b44);
  --panel: light-dark(#f5f7f9, #1e232a);  --green: light-dark(#2c7a12, #8fd460);
  --tint: light-dark(#f1f9ea, #1b2619);   --chosen: light-dark(#fff1b8, #4a4013);
  --blue: light-dark(#0b5cad, #79b8ff);   --purple: light-dark(#7d3bb5, #cba0f5);
  --amber: light-dark(#9a5b00, #f0b35c);  --red: light-dark(#c22532, #ff8a8a);
}
* { box-sizing: border-box; }
body { margin: 0; height: 100vh; display: flex; flex-direction: column;
       font: 14px/1.45 system-ui, sans-serif; background: var(--paper); color: var(--ink); }
header { display: flex; flex-wrap: wrap; gap: 6px 16px; align-items: baseline; padding: 10px 16px; }
h1 { font-size: 17px; margin: 0; }
nav { display: flex; flex-wrap: wrap; gap: 6px; max-height: 62px; overflow: auto; }
button { font: inherit; font-size: 12px; color: inherit; background: var(--panel); cursor: pointer;
         border: 1px solid var(--rule); border-radius: 12px; padding: 2px 10px; }
button:hover, button.current { border-color: var(--green); color: var(--green); }
main { flex: 1; min-height: 0; display: grid; grid-template-columns: 1fr 1fr; }
section { min-width: 0; min-height: 0; display: flex; flex-direction: column; }
section + section { border-left: 1px solid var(--rule); }
h2 { font-size: 12px; margin: 0; padding: 5px 16px; color: var(--faint); background: var(--panel);
     border-block: 1px solid var(--rule); }
.listing { flex: 1; overflow: auto; position: relative; padding: 6px 0; }
.line { font: 12.5px/1.5 ui-monospace, "DejaVu Sans Mono", monospace; white-space: pre-wrap;
        overflow-wrap: anywhere; position: relative; min-height: 1.5em; padding: 0 12px 0 54px;
        border-left: 3px solid transparent; }
.line::before { content: attr(data-number); position: absolute; left: 0; width: 42px;
                text-align: right; color: var(--faint); }
.line[data-region] { border-color: var(--green); cursor: pointer; }
.line.current { background: var(--tint); }
.line.chosen { background: var(--chosen); }
.comment, .preprocessor { color: var(--faint); }
.directive, .cuda { color: var(--green); font-weight: 600; }
.keyword { color: var(--purple); }
.literal { color: var(--blue); }
.message, .summary { margin: 2px 12px 2px 57px; padding: 1px 8px; font-size: 12px;
                     background: var(--panel); overflow-wrap: anywhere; }
.message b { color: var(--blue); }
.message.warning b { color: var(--amber); }
.message.error b { color: var(--red); }
.message .message { margin: 0 0 0 8px; }
.summary { display: grid; grid-template-columns: max-content 1fr; gap: 0 12px; padding: 6px 8px;
           border: 1px solid var(--rule); border-radius: 6px; }
dt { grid-column: 1; color: var(--faint); }
dd { grid-column: 2; margin: 0; }
)css";

constexpr std::string_view PageScript = R"js(
const panes = [...document.querySelectorAll('.listing')];

function mark(name, key, value) {
  document.querySelectorAll('.' + name).forEach(each => each.classList.remove(name));
  if (value)
    document.querySelectorAll(`[data-${key}="${value}"]`).forEach(each => each.classList.add(name));
}

// Shows a region, and one line of it if given, in every pane but the one that was clicked.
function show(region, line, clicked) {
  mark('current', 'region', region);
  mark('chosen', 'line', line);
  for (const pane of panes.filter(each => each !== clicked)) {
    const target = pane.querySelector('.chosen') ?? pane.querySelector('.current');
    if (target)
      pane.scrollTop = target.offsetTop - pane.clientHeight / 5;
  }
}

document.addEventListener('click', event => {
  const target = event.target.closest('[data-region], [data-line]');
  if (target && getSelection().isCollapsed)
    show(target.dataset.region, target.dataset.line, target.closest('.listing'));
});
show('1');
)js";

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_REPORT_PAGEASSETS_H
