//! Many reports as one text.

use anstream::adapter::strip_str;
use joinwise_model::{self as internal, wording};
use joinwise_report::text::{self, Totals};
use joinwise_report::{ci, html, sarif, svg};

use crate::{Error, Report, Verdict};

/// The form of a [`Document`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Each report in full, for a terminal.
    Text,
    /// One line a model, and the totals.
    Summary,
    /// One object a line.
    Json,
    /// One SARIF 2.1.0 log.
    Sarif,
    /// One interactive page that works offline.
    Html,
    /// The drawing of one file's worst model, with its fault.
    Svg,
    /// Annotations for a GitHub workflow.
    Github,
    /// GitLab's Code Quality report.
    Gitlab,
    /// JUnit's test results, with a test case for each model.
    Junit,
}

/// Writes reports as the command line does. The document is all that [`Document::add`] and
/// [`Document::finish`] give, put together, so the formats that allow it can be printed as they come.
///
/// ```
/// use joinwise::{Document, Format, Verdict};
///
/// let mut document = Document::new(Format::Summary);
/// let mut text = String::new();
/// for report in joinwise::check("xrl/sound") {
///     text += &document.add(&report);
/// }
/// assert_eq!(document.outcome(), Some(Verdict::Sound));
/// text += &document.finish()?;
/// assert!(text.ends_with(" sound\n"));
/// # Ok::<(), joinwise::Error>(())
/// ```
#[must_use]
#[non_exhaustive]
pub struct Document {
    format: Format,
    is_coloured: bool,
    only_failures: bool,
    is_blank: bool,
    totals: Totals,
    code_quality: ci::CodeQuality,
    tests: ci::TestSuite,
    sarif: sarif::Log,
    page: html::Page,
    kept: Vec<internal::Report>,
}

impl Document {
    /// One with no report yet.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            is_coloured: false,
            only_failures: false,
            is_blank: true,
            totals: Totals::default(),
            code_quality: ci::CodeQuality::default(),
            tests: ci::TestSuite::default(),
            sarif: sarif::Log::default(),
            page: html::Page::default(),
            kept: Vec::new(),
        }
    }

    /// Whether text has ANSI styles.
    pub fn coloured(self, is_coloured: bool) -> Self {
        Self {
            is_coloured,
            ..self
        }
    }

    /// Whether the models that [pass](Report::passed) are only counted.
    pub fn only_failures(self, only_failures: bool) -> Self {
        Self {
            only_failures,
            ..self
        }
    }

    /// What can be written at once. A file that was cancelled before it started is only counted.
    #[must_use]
    pub fn add(&mut self, report: &Report) -> String {
        let inner = report.inner();
        self.totals.add(inner);
        if !report.is_started || (self.only_failures && report.passed()) {
            return String::new();
        }
        let gap = self.gap();
        self.is_blank = false;
        match self.format {
            Format::Github => return ci::github(inner),
            Format::Gitlab => self.code_quality.add(inner),
            Format::Junit => self.tests.add(inner),
            Format::Text => return self.styled(gap.to_owned() + &report.styled_text()),
            Format::Summary => return self.styled(text::summary_line(inner)),
            Format::Json => return report.to_json() + "\n",
            Format::Sarif => self.sarif.add(inner),
            Format::Html => self.page.add(inner),
            Format::Svg => self.kept.push(inner.clone()),
        }
        String::new()
    }

    /// The verdict that the exit code tells: sound if every report passed. `None` if there is none.
    pub fn outcome(&self) -> Option<Verdict> {
        self.totals.outcome().map(Verdict::of)
    }

    /// What the user should know about the document, such as that it leaves findings out.
    pub fn note(&self) -> Option<String> {
        self.sarif.omission()
    }

    /// The rest of the document. Only a drawing can fail: it needs one file that could be read.
    pub fn finish(self) -> Result<String, Error> {
        Ok(match self.format {
            Format::Text if self.totals.models() <= 1 && !self.is_blank => String::new(),
            Format::Text | Format::Summary => {
                self.styled(format!("{}{}\n", self.gap(), self.totals))
            }
            Format::Json | Format::Github => String::new(),
            Format::Gitlab => self.code_quality.text(),
            Format::Junit => self.tests.text(),
            Format::Sarif => self.sarif.text(),
            Format::Html => self.page.text(),
            Format::Svg => drawing(&self.kept)?,
        })
    }

    /// A page as markup to put inside another, as in a notebook. It shares no style, script or key
    /// with its neighbours.
    ///
    /// ```
    /// let page = joinwise::check("examples/order.bpmn")[0].to_html();
    /// assert!(joinwise::Document::framed(&page).starts_with("<iframe"));
    /// ```
    pub fn framed(page: &str) -> String {
        html::framed(page)
    }

    fn gap(&self) -> &'static str {
        if self.is_blank { "" } else { "\n" }
    }

    fn styled(&self, text: String) -> String {
        match self.is_coloured {
            true => text,
            false => strip_str(&text).to_string(),
        }
    }
}

fn drawing(reports: &[internal::Report]) -> Result<String, Error> {
    let worst = reports.iter().min_by_key(|report| report.verdict);
    let report = worst.ok_or_else(|| Error::refused("no model was found"))?;
    if reports.iter().any(|other| other.file != report.file) {
        let reason = "--format svg draws one file; for several, use --format html";
        return Err(Error::refused(reason));
    }
    svg::report(report).ok_or_else(|| {
        let cause = strip_str(&text::summary_line(report)).to_string();
        Error::refused(format!(
            "there is nothing to draw: {}",
            wording::one_line(&cause)
        ))
    })
}
