//! `joinwise completions` and `joinwise man`.

use clap::{Args, CommandFactory};
use clap_mangen::Man;

use super::{CommandLine, output};
use crate::Verdict;

#[derive(Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut CommandLine::command(),
            "joinwise",
            &mut script,
        );
        output::write(None, &script)?;
        Ok(Verdict::Sound)
    }
}

/// One page, with a section for each command.
pub fn manual() -> anyhow::Result<Verdict> {
    let mut program = CommandLine::command().disable_help_subcommand(true);
    program.build();
    let overview = Man::new(program.clone());
    let mut page = Vec::new();
    overview.render_title(&mut page)?;
    overview.render_name_section(&mut page)?;
    overview.render_synopsis_section(&mut page)?;
    overview.render_description_section(&mut page)?;
    for command in program.get_subcommands() {
        let (part, mut sections) = (Man::new(command.clone()), Vec::new());
        part.render_description_section(&mut sections)?;
        part.render_synopsis_section(&mut sections)?;
        part.render_options_section(&mut sections)?;
        let subsections = String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ");
        page.extend(format!(".SH \"joinwise {}\"\n{subsections}", command.get_name()).bytes());
    }
    overview.render_extra_section(&mut page)?;
    output::write(None, &page)?;
    Ok(Verdict::Sound)
}
