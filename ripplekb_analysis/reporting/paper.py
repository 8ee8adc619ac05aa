"""``paper.tex``: the main text's tables and figures in a two-column document."""

from string import Template

from ..views.render.latex import prose
from .opening import definitions
from .outline import Block, Outline, caption
from .subject import Subject

_DOCUMENT = Template(r"""% Compile in this folder with: pdflatex paper.tex
\documentclass[twocolumn]{article}
\usepackage[a4paper,textwidth=455pt,textheight=700pt,columnsep=17pt]{geometry}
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
$text\bigskip}]

$floats
\end{document}
""")
_FIGURE = Template(r"""\begin{$kind}[$where]
\centering
\includegraphics[width=\linewidth,height=0.75\textheight,keepaspectratio]{$file}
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
        _figure(block, name) if block.kind == "figure" else rf"\input{{{_path(block.name)}.tex}}"
        for block in blocks
        if block.name
    ]
    return _DOCUMENT.substitute(
        title=prose(f"RippleKB results: {subject.study.name}"),
        text=prose(" ".join([definitions(subject), *outline.caveats])),
        floats="\n".join(floats),
    )


def _figure(block: Block, folder: str) -> str:
    return _FIGURE.substitute(
        kind="figure*" if block.wide else "figure",
        where="tp" if block.wide else "htbp",
        file=_path(f"../../figures/{folder}/{block.name}.pdf"),
        caption=prose(caption(block.title, block.notes)),
        label=rf"\label{{fig:{block.name}}}" if block.name.isidentifier() else "",
    )


def _path(path: str) -> str:
    """A file name whose special characters TeX reads as they are."""
    commands = {"%": "c_percent", "#": "c_hash", "{": "c_left_brace", "}": "c_right_brace"}
    commands["~"] = "c_tilde"
    return "".join(rf"\csname {commands[c]}_str\endcsname " if c in commands else c for c in path)
