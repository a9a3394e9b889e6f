//! References: to links, and into imported files.

use super::{BASE, process, read, verdict};

#[test]
fn a_link_that_names_its_partner_goes_there_whatever_their_names() {
    let linked = |target: &str, source: &str| {
        let nodes = format!(
            "{BASE}<intermediateThrowEvent id='t'><linkEventDefinition id='out' name='A'>{target}</linkEventDefinition></intermediateThrowEvent>\
             <intermediateCatchEvent id='namesake'><linkEventDefinition name='A'/></intermediateCatchEvent>\
             <intermediateCatchEvent id='c'><linkEventDefinition id='in' name='B'>{source}</linkEventDefinition></intermediateCatchEvent>"
        );
        verdict(&read(&process(&nodes, "s>t c>a>e namesake>e")))
    };
    assert_eq!(linked("<target>in</target>", ""), "sound");
    assert_eq!(linked("<target>tns:c</target>", ""), "sound");
    assert_eq!(linked("", "<source>out</source>"), "sound");
    assert_eq!(linked("", "<source>t</source>"), "sound");
    assert_eq!(linked("<target>gone</target>", ""), "a");
}

#[test]
fn an_imported_id_is_not_this_files() {
    let awaiting = |prefix: &str| {
        let flow = format!(
            "<import namespace='urn:lib'/><collaboration xmlns:lib='urn:lib' xmlns:own='urn:own'>\
             <messageFlow sourceRef='{prefix}:a' targetRef='r'/></collaboration>"
        );
        let own = process(&format!("{BASE}<receiveTask id='r'/>"), "s>r>a>e");
        verdict(&read(&(flow + &own)))
    };
    assert_eq!([awaiting("lib"), awaiting("own")], ["sound", "stuck"]);
}
