//! The little of a shell's grammar that pasted commands use.
//!
//! Running, sharing and exporting all work on the commands that [`parse`] gives.

mod print;

pub use print::print;

use super::quote;

/// How a command follows the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    NewLine,
    Always,
    IfPassed,
    IfFailed,
    Pipe,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    pub joint: Joint,
    pub words: Vec<String>,
    /// Each word with the quotes that it was typed with.
    typed: Vec<String>,
    pub heredoc: Option<String>,
    pub redirects: Vec<Redirect>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    pub stream: Stream,
    /// Empty for `2>&1`.
    pub file: String,
}

impl Redirect {
    pub fn writes_a_file(&self) -> bool {
        let writes =
            matches!(self.stream, Stream::Output | Stream::AppendedOutput | Stream::Errors);
        writes && self.file != "/dev/null"
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    AppendedOutput,
    Errors,
    ErrorsToOutput,
}

impl Stream {
    /// A sign comes before the shorter ones that it starts with.
    const ALL: [Stream; 5] = [
        Stream::Input,
        Stream::ErrorsToOutput,
        Stream::Errors,
        Stream::AppendedOutput,
        Stream::Output,
    ];

    pub fn sign(self) -> &'static str {
        match self {
            Stream::Input => "<",
            Stream::Output => ">",
            Stream::AppendedOutput => ">>",
            Stream::Errors => "2>",
            Stream::ErrorsToOutput => "2>&1",
        }
    }
}

impl Command {
    /// The file of the first redirection of this stream.
    pub fn redirect_of(&self, stream: Stream) -> Option<&str> {
        let redirect = self.redirects.iter().find(|redirect| redirect.stream == stream)?;
        Some(&redirect.file)
    }

    /// Replaces the end of a word, from the byte `start` on.
    pub fn replace(&mut self, word: usize, start: usize, text: &str) {
        let (flag, old) = self.words[word].split_at(start);
        if old != text {
            let lead = if flag.is_empty() { String::new() } else { quote(flag) };
            self.typed[word] = lead + &quote(text);
            self.words[word] = format!("{flag}{text}");
        }
    }
}

const BYTE_ORDER_MARK: char = '\u{feff}';
/// What a terminal shows before each line of a heredoc.
const HEREDOC_PROMPT: &str = "> ";
const COMMANDS: usize = 1000;
const WORDS: usize = 5000;
const JOINTS: [(&str, Joint); 4] =
    [("&&", Joint::IfPassed), ("||", Joint::IfFailed), ("|", Joint::Pipe), (";", Joint::Always)];

/// A heredoc whose text starts on the next line.
struct Awaited {
    /// The place of its command.
    command: usize,
    end_mark: String,
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    commands: Vec<Command>,
    current: Command,
    awaited: Vec<Awaited>,
    may_have_roots_prompt: bool,
    /// The text has ended where a terminal would ask for another line.
    wants_more: bool,
}

pub fn parse(text: &str) -> Result<Vec<Command>, String> {
    let text = normalised(text);
    let mut parser = Parser::of(&text);
    parser.read_all()?;
    Ok(parser.commands)
}

/// Whether the text ends in `\`, after a sign such as `|`, or inside a heredoc.
pub fn is_unfinished(text: &str) -> bool {
    let text = normalised(text);
    let mut parser = Parser::of(&text);
    parser.read_all().is_err() && parser.wants_more
}

/// As at a terminal, a carriage return ends a line.
fn normalised(text: &str) -> String {
    text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace('\r', "\n")
}

/// The end mark of the first heredoc that a line opens, even if the rest of it does not parse.
pub fn heredoc_mark(first_line: &str) -> Option<String> {
    let line = first_line.lines().next()?;
    let mut parser = Parser { rest: line, may_have_roots_prompt: true, ..Parser::default() };
    parser.skip_prompt();
    for _ in 0..WORDS {
        match parser.step() {
            Ok(true) => {}
            Ok(false) => break,
            Err(_) => parser.skip_mistake(),
        }
        if let Some(awaited) = parser.awaited.pop() {
            return Some(awaited.end_mark);
        }
    }
    None
}

fn starts_with_a_client(line: &str) -> bool {
    ["kubectl ", "oc ", "oadm "].iter().any(|program| line.trim_start().starts_with(program))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

impl Parser<'_> {
    fn of(text: &str) -> Parser<'_> {
        let may_have_roots_prompt = !text.lines().any(starts_with_a_client);
        Parser { rest: text, may_have_roots_prompt, ..Parser::default() }
    }

    fn starts_with_prompt(line: &str) -> bool {
        let mut parser = Parser { rest: line, ..Parser::default() };
        parser.skip_prompt();
        parser.rest.len() < line.len()
    }

    fn read_all(&mut self) -> Result<(), String> {
        self.skip_prompt();
        while self.step()? {
            let words =
                self.current.words.len() + self.current.redirects.len() + self.awaited.len();
            if self.commands.len() > COMMANDS || words > WORDS {
                return Err(format!(
                    "the line passes the limit of {COMMANDS} commands of {WORDS} words"
                ));
            }
        }
        let is_joined = !matches!(self.current.joint, Joint::NewLine | Joint::Always);
        if self.current.words.is_empty() && is_joined {
            self.wants_more = true;
            return Err("the line ends where a command should follow".into());
        }
        self.end_line()
    }

    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches(is_blank);
        while self.eat("\\\n") {
            self.rest = self.rest.trim_start_matches(is_blank);
        }
    }

    /// Skips `$ `, `% `, `[root@host ~]# ` or `me@host:~$ `. A lone `# ` is a comment unless one
    /// of our programs follows it, and no line runs one without a prompt.
    fn skip_prompt(&mut self) {
        self.skip_blanks();
        let line = self.rest.lines().next().unwrap_or("");
        let Some(end) = ["$ ", "# ", "% "].iter().filter_map(|sign| line.find(sign)).min() else {
            return;
        };
        let host = &line[..end];
        let command = line[end + 2..].trim_start();
        let is_roots_prompt = self.commands.is_empty() && self.may_have_roots_prompt;
        let is_prompt = match host {
            "" => !line.starts_with('#') || (is_roots_prompt && starts_with_a_client(command)),
            _ => {
                (host.starts_with('[') && host.ends_with(']'))
                    || (host.contains('@') && !host.contains(' '))
            }
        };
        if is_prompt {
            self.rest = &self.rest[end + 2..];
        }
    }

    /// Passes over what could not be read, to where the next token may start.
    fn skip_mistake(&mut self) {
        let mut chars = self.rest.chars();
        chars.next();
        self.rest = chars.as_str().trim_start_matches(|c: char| !c.is_whitespace() && c != '<');
    }

    /// Reads one token; false at the end.
    fn step(&mut self) -> Result<bool, String> {
        self.skip_blanks();
        if self.rest.is_empty() {
            return Ok(false);
        } else if self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
        } else if self.eat("\n") {
            self.end_line()?;
            self.skip_prompt();
        } else if let Some((sign, joint)) = JOINTS.iter().find(|(sign, _)| self.eat(sign)) {
            if self.current.words.is_empty() {
                return Err(format!("a command should come before `{sign}`"));
            }
            self.end_command();
            self.current.joint = *joint;
        } else if self.eat("<<-") || self.eat("<<") {
            self.skip_blanks();
            let end_mark = self.word()?;
            self.awaited.push(Awaited { command: self.commands.len(), end_mark });
        } else if let Some(stream) = Stream::ALL.into_iter().find(|it| self.eat(it.sign())) {
            self.skip_blanks();
            let file = if stream == Stream::ErrorsToOutput { String::new() } else { self.word()? };
            self.current.redirects.push(Redirect { stream, file });
        } else {
            let before = self.rest;
            let word = self.word()?;
            self.current.typed.push(before[..before.len() - self.rest.len()].into());
            self.current.words.push(word);
        }
        Ok(true)
    }

    fn word(&mut self) -> Result<String, String> {
        let (raw, rest) = self.rest.split_at(word_length(self.rest)?);
        if raw.is_empty() {
            return Err(format!("unexpected `{}`", rest.lines().next().unwrap_or("end of line")));
        }
        self.rest = rest;
        if let Some(words) = shlex::split(raw) {
            return Ok(words.concat());
        }
        if raw.strip_suffix('\\').and_then(shlex::split).is_some() {
            self.wants_more = true;
            return Err("the line ends in \\, and no line follows".into());
        }
        Err(format!("a quote is not closed in {raw}"))
    }

    fn end_command(&mut self) {
        if !self.current.words.is_empty() {
            self.commands.push(std::mem::take(&mut self.current));
        }
    }

    fn end_line(&mut self) -> Result<(), String> {
        self.end_command();
        if let Some(redirect) = self.current.redirects.first() {
            return Err(format!("a command should come before `{}`", redirect.stream.sign()));
        }
        for awaited in std::mem::take(&mut self.awaited) {
            let text = self.heredoc(&awaited.end_mark)?;
            let command = self.commands.get_mut(awaited.command);
            command.ok_or("a command should come before `<<`")?.heredoc = Some(text);
        }
        Ok(())
    }

    fn heredoc(&mut self, end_mark: &str) -> Result<String, String> {
        let is_prompted = self.rest.starts_with(HEREDOC_PROMPT);
        let mut text = String::new();
        for mut line in self.rest.split_inclusive('\n') {
            self.rest = &self.rest[line.len()..];
            if is_prompted && let Some(rest) = line.strip_prefix('>') {
                line = rest.strip_prefix(' ').unwrap_or(rest);
            }
            if line.trim() == end_mark {
                return Ok(text);
            }
            text += line;
        }
        self.wants_more = true;
        Err(format!("the heredoc has no closing line `{end_mark}`"))
    }
}

/// The bytes of the word with which the text starts, quotes included.
fn word_length(text: &str) -> Result<usize, String> {
    let mut quote = None;
    let mut is_escaped = false;
    for (place, c) in text.char_indices() {
        if is_escaped {
            is_escaped = false;
        } else if quote == Some(c) {
            quote = None;
        } else if quote == Some('\'') {
            continue;
        } else if c == '\\' {
            is_escaped = true;
        } else if starts_substitution(&text[place..]) {
            let why = "Podyard's shell has no variables or substitution: write the value itself";
            return Err(why.into());
        } else if quote.is_some() {
            continue;
        } else if c == '\'' || c == '"' {
            quote = Some(c);
        } else if "“”‘’–—".contains(c) {
            // Word processors and chats put these in place of quotes and of a flag's dashes.
            return Err(format!("{c} is typographic: type a plain quote or hyphen"));
        } else if c.is_whitespace() || "|&;<>".contains(c) {
            return Ok(place);
        }
    }
    Ok(text.len())
}

fn starts_substitution(text: &str) -> bool {
    let can_follow_dollar = |c: char| c.is_ascii_uppercase() || c == '(' || c == '{';
    text.starts_with('`')
        || text.strip_prefix('$').is_some_and(|it| it.starts_with(can_follow_dollar))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        parse(text).unwrap().iter().map(|command| command.words.join(",")).collect()
    }

    #[test]
    fn prompts_are_skipped() {
        for prompt in ["", "$ ", "  % ", "# ", "[root@master ~]# ", "me@host:~/x$ ", "\u{feff}"] {
            assert_eq!(words(&format!("{prompt}oc get\u{a0}no\r\n")), ["oc,get,no"], "{prompt}");
        }
    }

    #[test]
    fn a_command_that_is_commented_out_does_not_run() {
        assert_eq!(words("# kubectl drain a\nkubectl cordon a"), ["kubectl,cordon,a"]);
    }

    #[test]
    fn quotes_hide_operators_and_comments() {
        assert_eq!(
            words("# note\na 'b|c' \"d;e\" \\\n f#g # h\n$ i && j"),
            ["a,b|c,d;e,f#g", "i", "j"]
        );
    }

    #[test]
    fn a_heredoc_feeds_its_own_command() {
        for text in ["cat <<'EOF' | b\nx: $Y\n\nEOF\nc", "cat <<EOF | b\n> x: $Y\n>\n> EOF\nc"] {
            let commands = parse(text).unwrap();
            let fed: Vec<_> = commands.iter().map(|command| command.heredoc.as_deref()).collect();
            assert_eq!(fed, [Some("x: $Y\n\n"), None, None]);
        }
    }

    #[test]
    fn a_heredocs_end_mark_is_found_in_its_first_line() {
        let cases = [
            ("cat <<END-OF-FILE | oc apply -f -", Some("END-OF-FILE")),
            ("$ cat <<-'EOF'; b <<X", Some("EOF")),
            ("oc apply -n $NS -f -<<\"EOF\" &", Some("EOF")),
            ("echo '<<EOF' # <<EOF", None),
            ("cat <<<text", None),
        ];
        for (line, mark) in cases {
            assert_eq!(heredoc_mark(line).as_deref(), mark, "{line}");
        }
    }

    #[test]
    fn printing_keeps_the_commands_and_nothing_else() {
        let cases = [
            ("me@host:~$ a  \"b c\" # it's old\nd;e", "a \"b c\"\nd; e"),
            ("a>f 2>&1&&b||c|d", "a > f 2>&1 && b || c | d"),
            ("a <<END-OF-FILE; b\nEOF\nEND-OF-FILE\nc", "a <<'EOF_'; b\nEOF\nEOF_\nc"),
            ("a <<X |\n> x\n> X\nb <<Y\nY", "a <<'EOF' | b <<'EOF'\nx\nEOF\nEOF"),
            ("a <<X\n> > x\n> y\n> X", "a <<'EOF'\n> > x\n> y\nEOF"),
            ("a <<X\r\nx\r\r\nX\rb", "a <<'EOF'\nx\n\nEOF\nb"),
            ("%\ta\nme@host#>f b", "$ % a\n$ me@host# b > f"),
            (" \u{feff}a", "$ \u{feff}a"),
        ];
        for (typed, printed) in cases {
            let commands = parse(typed).unwrap();
            assert_eq!(print(&commands), printed);
            assert_eq!(parse(printed).unwrap(), commands);
        }
    }

    #[test]
    fn an_end_mark_outgrows_a_line_of_any_length() {
        let commands = parse(&format!("a <<X\nEOF{}\nX", "_".repeat(70_000))).unwrap();
        assert!(parse(&print(&commands)) == Ok(commands));
    }

    #[test]
    fn a_line_that_could_go_on_is_unfinished_and_a_mistake_is_not() {
        for text in ["a \\", "a\\", "a |", "a &&", "a <<EOF", "a <<EOF | b\nx: 'y"] {
            assert!(is_unfinished(text), "{text}");
        }
        for text in ["a", "a \\\\", "a 'b", "a 'b\\", "a # \\", "a <<EOF\nEOF", "| a \\"] {
            assert!(!is_unfinished(text), "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        let cases = [
            ("a 'b", "quote"),
            ("a <<EOF\nb", "closing line `EOF`"),
            ("a |", "should follow"),
            ("a \\", "no line follows"),
            ("| a", "before `|`"),
            ("a $NODE", "variables"),
            ("a &", "unexpected `&`"),
            ("a –force", "typographic"),
            ("a -l “b”", "typographic"),
            (&"a;".repeat(2000), "limit of 1000 commands"),
            ("a >", "end of line"),
            ("> f\na", "before `>`"),
        ];
        for (text, cause) in cases {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
