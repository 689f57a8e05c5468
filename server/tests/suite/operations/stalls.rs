//! A client that connects and then stalls is timed out.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use crate::harness::*;

only_on!(Sqlite: a_client_that_stalls_is_cut_off_and_holds_up_no_other);

async fn a_client_that_stalls_is_cut_off_and_holds_up_no_other(mut world: World) {
    let platform = world.start().await;
    let head = format!("POST /platform/v1/events HTTP/1.1\r\nauthorization: Bearer {}\r\n", platform.key);
    let mut stalled = Vec::new();
    for sent in [String::new(), head.clone(), format!("{head}content-length: 100\r\n\r\n{{")] {
        let mut stream = TcpStream::connect(world.node().address).await.unwrap();
        stream.write_all(sent.as_bytes()).await.unwrap();
        stalled.push(stream);
    }
    platform.partner().await.publish("order.paid").await;

    let mut answer = String::new();
    for mut stream in stalled {
        answer.clear();
        timeout(PATIENCE, stream.read_to_string(&mut answer)).await.expect("the server hangs up").unwrap();
    }
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
}
