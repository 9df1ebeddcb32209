//! One smoltcp socket on an in-memory device, and the far end of its wire.

use smoltcp::iface::{Config, Interface, SocketHandle, SocketSet};
use smoltcp::phy::{ChecksumCapabilities, Device, Loopback, Medium, RxToken, TxToken};
use smoltcp::socket::tcp::{Socket, SocketBuffer};
use smoltcp::time::{Duration, Instant};
use smoltcp::wire::{HardwareAddress, IpCidr, IpProtocol, Ipv4Address, Ipv4Packet, Ipv4Repr};
use smoltcp::wire::{TcpControl, TcpPacket, TcpRepr, TcpSeqNumber};

const LOCAL: (Ipv4Address, u16) = (Ipv4Address::new(192, 0, 2, 1), 80);
const REMOTE: (Ipv4Address, u16) = (Ipv4Address::new(192, 0, 2, 2), 4000);

/// What a segment from the far end acknowledges.
#[derive(Clone, Copy, PartialEq)]
pub enum Acks {
    Nothing,
    /// Everything but a FIN that is still new.
    Data,
    All,
}

pub struct Wire {
    device: Loopback,
    interface: Interface,
    sockets: SocketSet<'static>,
    handle: SocketHandle,
    now: Instant,
    /// The far end's next sequence number.
    next: TcpSeqNumber,
    /// The end of what the socket has sent, without and with its FIN.
    seen: (TcpSeqNumber, TcpSeqNumber),
}

impl Wire {
    pub fn new() -> Self {
        let mut device = Loopback::new(Medium::Ip);
        let mut interface = Interface::new(Config::new(HardwareAddress::Ip), &mut device, Instant::ZERO);
        interface.update_ip_addrs(|addresses| addresses.push(IpCidr::new(LOCAL.0.into(), 24)).unwrap());
        // The peer may never acknowledge, so the second holds all that the longest walk can send.
        let mut socket = Socket::new(SocketBuffer::new(vec![0; 1024]), SocketBuffer::new(vec![0; 1 << 16]));
        socket.set_ack_delay(None);
        socket.set_nagle_enabled(false);
        let mut sockets = SocketSet::new(Vec::new());
        let (handle, next) = (sockets.add(socket), TcpSeqNumber(1000));
        Self { device, interface, sockets, handle, now: Instant::ZERO, next, seen: (next, next) }
    }

    pub fn socket(&mut self) -> &mut Socket<'static> {
        self.sockets.get_mut(self.handle)
    }

    pub fn listen(&mut self) {
        self.socket().listen(LOCAL.1).unwrap();
    }

    pub fn connect(&mut self) {
        self.sockets
            .get_mut::<Socket>(self.handle)
            .connect(self.interface.context(), REMOTE, LOCAL.1)
            .unwrap();
    }

    pub fn wait(&mut self, time: Duration) {
        self.now += time;
    }

    /// Hands the socket a segment from the far end.
    pub fn deliver(&mut self, control: TcpControl, acks: Acks, payload: &[u8]) {
        if acks == Acks::All {
            self.seen.0 = self.seen.1;
        }
        let ack_number = (acks != Acks::Nothing).then_some(self.seen.0);
        let tcp = TcpRepr {
            src_port: REMOTE.1,
            dst_port: LOCAL.1,
            control,
            seq_number: self.next,
            ack_number,
            window_len: 4096,
            window_scale: None,
            max_seg_size: None,
            sack_permitted: false,
            sack_ranges: [None; 3],
            timestamp: None,
            payload,
        };
        self.next += tcp.segment_len();
        let (src_addr, dst_addr, checksums) = (REMOTE.0, LOCAL.0, ChecksumCapabilities::default());
        let ip = Ipv4Repr {
            src_addr,
            dst_addr,
            next_header: IpProtocol::Tcp,
            payload_len: tcp.buffer_len(),
            hop_limit: 64,
        };
        self.device.transmit(self.now).unwrap().consume(ip.buffer_len() + tcp.buffer_len(), |buffer| {
            let mut packet = Ipv4Packet::new_unchecked(buffer);
            ip.emit(&mut packet, &checksums);
            tcp.emit(
                &mut TcpPacket::new_unchecked(packet.payload_mut()),
                &src_addr.into(),
                &dst_addr.into(),
                &checksums,
            );
        });
        // One packet only: the device is a loop, and the socket must not read its own answer.
        self.interface.poll_ingress_single(self.now, &mut self.device, &mut self.sockets);
    }

    /// The flags of each segment that the socket has sent since the last call, such as `SYN,ACK`.
    pub fn sent(&mut self) -> Vec<String> {
        self.interface.poll_egress(self.now, &mut self.device, &mut self.sockets);
        let mut segments = Vec::new();
        while let Some((token, _)) = self.device.receive(self.now) {
            token.consume(|buffer| {
                let segment =
                    TcpPacket::new_checked(Ipv4Packet::new_checked(buffer).unwrap().payload()).unwrap();
                let end = segment.seq_number() + segment.segment_len();
                if segment.segment_len() > 0 {
                    self.seen = (end - usize::from(segment.fin()), end);
                }
                let flags = [
                    (segment.syn(), "SYN"),
                    (segment.fin(), "FIN"),
                    (segment.rst(), "RST"),
                    (segment.ack(), "ACK"),
                    (!segment.payload().is_empty(), "data"),
                ];
                segments.push(
                    Vec::from_iter(flags.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)))
                        .join(","),
                );
            });
        }
        segments
    }
}
