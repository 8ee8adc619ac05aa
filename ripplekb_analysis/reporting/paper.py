"""``paper.tex``: the main text's tables and figures in a two-column document."""

from string import Template

from ..views.render.latex import prose
from ..views.render.titles import Caption
from .opening import definitions, limits
from .outline import Block, Outline
from .subject import Subject

_SPECIAL = {"%": "percent", "#": "hash", "~": "tilde", "{": "left_brace", "}": "right_brace"}
# What makes TeX read each character of a file's name as it is.
_IN_PATHS = {ord(mark): rf"\csname c_{name}_str\endcsname " for mark, name in _SPECIAL.items()}
_IN_PATHS[ord(" ")] = r"\space "
_DOCUMENT = Template(r"""% Compile in this folder with: pdflatex paper.tex
\documentclass[twocolumn]{article}
\usepackage[a4paper,textwidth=455pt,textheight=740pt,columnsep=17pt]{geometry}
\usepackage{booktabs,graphicx}
\usepackage[font=footnotesize,labelfont=bf]{caption}
\renewcommand{\topfraction}{0.95}
\renewcommand{\dbltopfraction}{0.95}
\renewcommand{\textfraction}{0.05}
\setcounter{topnumber}{4}
\setcounter{totalnumber}{4}
\sloppy
\raggedbottom

\begin{document}
\twocolumn[{\section*{\raggedright $title}
$text
The benchmark is that of Bei, Arbuzov, Dong, Shvets and Kalaev (2026).\bigskip}]

$floats
\end{document}
""")
_FIGURE = Template(r"""\begin{$kind}[$where]
\centering
\includegraphics[width=\linewidth,height=600pt,keepaspectratio]{$file}
\caption{$caption}$label
\end{$kind}
""")


def render_paper(outline: Outline, subject: Subject, name: str) -> str:
    """The document for a report whose folders have this name."""
    blocks = [
        block
        for section in outline.main
        for block in sorted(section.of("table", "figure"), key=lambda block: block.folded)
    ]
    floats = [
        _figure(block, name)
        if block.kind == "figure"
        else rf"\input{{{block.name.translate(_IN_PATHS)}.tex}}"
        for block in blocks
        if block.name and not block.minor
    ]
    return _DOCUMENT.substitute(
        title=prose(f"RippleKB results: {subject.study.name}"),
        text=prose(" ".join([definitions(subject), *outline.caveats, limits(subject.study)])),
        floats="\n".join(floats),
    )


def _figure(block: Block, folder: str) -> str:
    return _FIGURE.substitute(
        kind="figure*" if block.wide else "figure",
        where="tp" if block.wide else "htbp",
        file=f"../../figures/{folder}/{block.name}.pdf".translate(_IN_PATHS),
        caption=Caption(block.title, tuple(block.notes)).to_latex(),
        label=rf"\label{{fig:{block.name}}}" if block.name.isidentifier() else "",
    )
