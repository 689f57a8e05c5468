//! The address guard: decides, without I/O, which addresses a webhook may be sent to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{IpNet, Ipv4Net, Ipv6Net};

const fn v4(address: [u8; 4], prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::from_octets(address), prefix)
}

const fn v6(first: u16, second: u16, prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(first, second, 0, 0, 0, 0, 0, 0), prefix)
}

/// From IANA's registry of special-purpose addresses.
const NOT_PUBLIC_V4: [Ipv4Net; 14] = [
    v4([0, 0, 0, 0], 8),       // this network
    v4([10, 0, 0, 0], 8),      // private
    v4([100, 64, 0, 0], 10),   // CGNAT
    v4([127, 0, 0, 0], 8),     // loopback
    v4([169, 254, 0, 0], 16),  // link-local
    v4([172, 16, 0, 0], 12),   // private
    v4([192, 0, 0, 0], 24),    // protocol assignments
    v4([192, 0, 2, 0], 24),    // documentation
    v4([192, 88, 99, 0], 24),  // 6to4 relays
    v4([192, 168, 0, 0], 16),  // private
    v4([198, 18, 0, 0], 15),   // benchmarking
    v4([198, 51, 100, 0], 24), // documentation
    v4([203, 0, 113, 0], 24),  // documentation
    v4([224, 0, 0, 0], 3),     // multicast, reserved and broadcast
];

const GLOBAL_V6: Ipv6Net = v6(0x2000, 0, 3);
const NAT64: Ipv6Net = v6(0x64, 0xff9b, 96);
const SIX_TO_FOUR: Ipv6Net = v6(0x2002, 0, 16);
const NOT_PUBLIC_V6: [Ipv6Net; 3] = [
    v6(0x2001, 0, 23),     // protocol assignments, with Teredo and benchmarking
    v6(0x2001, 0xdb8, 32), // documentation
    v6(0x3ffe, 0, 15),     // the old 6bone, and documentation
];

fn is_public(address: IpAddr) -> bool {
    let carried = |bits: u128| is_public(Ipv4Addr::from_bits(bits as u32).into());
    match address.to_canonical() {
        IpAddr::V4(address) => !NOT_PUBLIC_V4.iter().any(|range| range.contains(&address)),
        IpAddr::V6(address) if NAT64.contains(&address) => carried(address.to_bits()),
        IpAddr::V6(address) if SIX_TO_FOUR.contains(&address) => carried(address.to_bits() >> 80),
        IpAddr::V6(address) => {
            GLOBAL_V6.contains(&address) && !NOT_PUBLIC_V6.iter().any(|range| range.contains(&address))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Blocked {
    #[error("This host is, or resolves to, a private or reserved address. Use a public one.")]
    NotPublic,
    #[error("Use https://. Plain http:// is accepted only for addresses that the operator has exempted.")]
    PlainHttp,
}

pub struct Guard {
    pub exempt: Vec<IpNet>,
}

impl Guard {
    pub fn is_exempt(&self, address: IpAddr) -> bool {
        self.exempt.iter().any(|range| range.contains(&address.to_canonical()))
    }

    /// One refused address among a host's is enough to refuse it.
    pub fn check(&self, addresses: &[IpAddr], https: bool) -> Result<(), Blocked> {
        let mut guarded = addresses.iter().filter(|address| !self.is_exempt(**address)).peekable();
        let all_exempt = !addresses.is_empty() && guarded.peek().is_none();
        if !guarded.all(|address| is_public(*address)) {
            Err(Blocked::NotPublic)
        } else if https || all_exempt {
            Ok(())
        } else {
            Err(Blocked::PlainHttp)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn check(exempt: &[&str], addresses: &str, https: bool) -> Result<(), Blocked> {
        let addresses: Vec<IpAddr> = addresses.split_whitespace().map(|address| address.parse().unwrap()).collect();
        Guard { exempt: exempt.iter().map(|range| range.parse().unwrap()).collect() }.check(&addresses, https)
    }

    #[test]
    fn every_special_range_is_refused() {
        let special = "0.0.0.0 0.1.2.3 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 169.254.0.1 172.16.0.0
            172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.0 198.19.255.255 198.51.100.7
            203.0.113.9 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1
            64:ff9b::10.0.0.1 64:ff9b:1::1 100::1 2001::1 2001:2::1 2001:db8::1 2002:7f00:1::1 3fff::1 5f00::1
            fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        for address in special.split_whitespace() {
            assert_eq!(check(&[], address, true), Err(Blocked::NotPublic), "{address}");
        }
    }

    #[test]
    fn their_public_neighbours_pass() {
        let public =
            "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 198.17.255.255
            198.20.0.0 223.255.255.255 2001:200::1 2600::1 64:ff9b::11.0.0.1 2002:b00:1::1 ::ffff:11.0.0.1";
        assert_eq!(check(&[], public, true), Ok(()));
    }

    #[test]
    fn one_private_address_among_several_refuses_all() {
        assert_eq!(check(&[], "11.0.0.1 10.0.0.1 2600::1", true), Err(Blocked::NotPublic));
    }

    #[test]
    fn plain_http_needs_every_address_to_be_exempt() {
        assert_eq!(check(&["10.0.0.0/8"], "10.0.0.1 ::ffff:10.0.0.2", false), Ok(()));
        assert_eq!(check(&["10.0.0.0/8"], "10.0.0.1 11.0.0.1", false), Err(Blocked::PlainHttp));
        assert_eq!(check(&["10.0.0.0/8"], "", false), Err(Blocked::PlainHttp));
        assert_eq!(check(&["10.0.0.0/8"], "192.168.0.1", true), Err(Blocked::NotPublic));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

        #[test]
        fn ipv4_carried_in_ipv6_is_judged_as_itself(bits: u32, rest: u64) {
            let plain = Ipv4Addr::from_bits(bits);
            let nat64 = Ipv6Addr::from_bits(0x64_ff9b << 96 | u128::from(bits));
            let six_to_four = Ipv6Addr::from_bits(0x2002 << 112 | u128::from(bits) << 80 | u128::from(rest));
            for carried in [plain.to_ipv6_mapped(), nat64, six_to_four] {
                prop_assert_eq!(is_public(carried.into()), is_public(plain.into()));
            }
        }
    }
}
