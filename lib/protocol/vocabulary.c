#include "lib/protocol/vocabulary.h"

#include "lib/util/alloc.h"

/* clang-format off */
#define FIRE_MODE(mode) \
    " " mode "FireModeType?:text" " " mode "SplashDamage?:bool" " " mode "SplashJump?:bool" \
    " " mode "RecomSplashDamage?:bool" " " mode "Tossed?:bool" " " mode "LeadTarget?:bool" \
    " " mode "InstantHit?:bool" " " mode "FireOnRelease?:bool" " " mode "WaitForRelease?:bool" \
    " " mode "ModeExclusive?:bool" " " mode "FireRate?:float" " " mode "BotRefireRate?:float" \
    " " mode "AmmoPerFire?:int" " " mode "AmmoClipSize?:int" " " mode "AimError?:float" \
    " " mode "Spread?:float" " " mode "SpreadStyle?:text" " " mode "FireCount?:int" \
    " " mode "DamageAtten?:float" " " mode "DamageMin?:int" " " mode "DamageMax?:int" \
    " " mode "AmmoType?:text" " " mode "InitialAmount?:int" " " mode "MaxAmount?:int" \
    " " mode "MaxRange?:float" " " mode "DamageType?:text" " " mode "ArmorStops?:bool" \
    " " mode "AlwaysGibs?:bool" " " mode "Special?:bool" " " mode "DetonatesGoop?:bool" \
    " " mode "SuperWeapon?:bool" " " mode "ExtraMomZ?:bool" " " mode "ProjType?:text" \
    " " mode "Damage?:float" " " mode "Speed?:float" " " mode "MaxSpeed?:float" \
    " " mode "LifeSpan?:float" " " mode "DamageRadius?:float" " " mode "TossZ?:float" \
    " " mode "MaxEffectDistance?:float"

/* The entries of one type and side follow each other. */
static const struct vocabulary_entry entries[] = {
    {SIDE_SERVER, ON_BOT, GB_HELLO_BOT, "ServerFull?:bool"},
    {SIDE_SERVER, ON_CONTROL, GB_HELLO_CONTROL_SERVER, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_HELLO_OBSERVER, ""},
    {SIDE_SERVER, ON_ALL, GB_PASSWORD, "BlockedByIP:text"},
    {SIDE_SERVER, ON_ALL, GB_PASSWDOK, ""},
    {SIDE_SERVER, ON_ALL, GB_PASSWDWRONG, ""},
    {SIDE_SERVER, ON_ALL, GB_SHS, ""},
    {SIDE_SERVER, ON_ALL, GB_EHS, ""},
    {SIDE_SERVER, ON_ALL, GB_SPLR, ""},
    {SIDE_SERVER, ON_ALL, GB_EPLR, ""},
    {SIDE_SERVER, ON_ALL, GB_SNAV, ""},
    {SIDE_SERVER, ON_ALL, GB_ENAV, ""},
    {SIDE_SERVER, ON_ALL, GB_SNGP, ""},
    {SIDE_SERVER, ON_ALL, GB_ENGP, ""},
    {SIDE_SERVER, ON_ALL, GB_SINV, ""},
    {SIDE_SERVER, ON_ALL, GB_EINV, ""},
    {SIDE_SERVER, ON_ALL, GB_SITC, ""},
    {SIDE_SERVER, ON_ALL, GB_EITC, ""},
    {SIDE_SERVER, ON_ALL, GB_SMOV, ""},
    {SIDE_SERVER, ON_ALL, GB_EMOV, ""},
    {SIDE_SERVER, ON_ALL, GB_PAUSED, ""},
    {SIDE_SERVER, ON_ALL, GB_RESUMED, ""},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_SMUT, ""},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_EMUT, ""},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_FIN, ""},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_RECSTART, ""},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_RECEND, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_SMYINV, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_EMYINV, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_SPRJ, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_EPRJ, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_SVEH, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_EVEH, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_SFLG, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_EFLG, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_SBOM, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_EBOM, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_SDOM, ""},
    {SIDE_SERVER, ON_OBSERVER, GB_EDOM, ""},
    {SIDE_SERVER, ON_ALL, GB_NFO,
     "Gametype:text WeaponStay:bool GamePaused:bool BotsPaused:bool Level:text FragLimit?:int "
     "TimeLimit:int GoalTeamScore?:int MaxTeams?:int MaxTeamSize?:int RedBaseLocation?:vector "
     "BlueBaseLocation?:vector FirstDomPointLocation?:vector SecondDomPointLocation?:vector"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_MUT, "Id:id Name:text"},
    {SIDE_SERVER, ON_ALL, GB_ITC,
     "InventoryType:text PickupType:text ItemCategory:text Amount?:int SuperHeal?:bool "
     "Melee?:bool Sniping?:bool UsesAltAmmo?:bool"
     FIRE_MODE("Pri") FIRE_MODE("Sec")},
    {SIDE_SERVER, ON_ALL, GB_NAV,
     "Id:id Location?:vector Visible?:bool DomPoint?:bool DomPointController?:int "
     "InvSpot?:bool Item?:id ItemClass?:text ItemSpawned?:bool PlayerStart?:bool "
     "TeamNumber?:int Door?:bool Mover?:id LiftCenter?:bool LiftOffset?:vector LiftExit?:bool "
     "LiftJumpExit?:bool NoDoubleJump?:bool AIMarker?:bool Rotation?:rotator RoamingSpot?:bool "
     "SnipingSpot?:bool PreferedWeapon?:text JumpSpot?:bool JumpDest?:bool JumpPad?:bool "
     "Teleporter?:bool"},
    {SIDE_SERVER, ON_ALL, GB_INGP,
     "Id:id Flags:int CollisionR:int CollisionH:int ForceDoubleJump?:bool "
     "CalculatedGravityZ?:float NeededJump?:vector NeverImpactJump?:bool NoLowGrav?:bool "
     "OnlyTranslocator?:bool TranslocTargetTag?:text TranslocZOffset?:float"},
    {SIDE_SERVER, ON_ALL, GB_MOV,
     "Id:id Location:vector Visible?:bool DamageTrig:bool Type:text IsMoving:bool "
     "Velocity:vector MoveTime:float OpenTime:float State:text BasePos?:vector "
     "BaseRot?:rotator DelayTime?:float NavPointMarker?:id"},
    {SIDE_SERVER, ON_ALL, GB_INV,
     "Id:id Location:vector Amount:int Visible:bool Dropped:bool Type:text NavPointId?:id"},
    {SIDE_SERVER, ON_ALL, GB_PLR,
     "Id:id Spectator:bool Name:text Team:int Location?:vector Rotation?:rotator "
     "Velocity?:vector Weapon?:text Crouched?:bool Firing?:int Jmx?:text"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_CONFCH,
     "Id:id BotId:id ManualSpawn:bool AutoTrace:bool Invulnerable:bool Name:text "
     "SpeedMultiplier:float RotationRate:rotator VisionTime:float LocUpdateMultiplier:int "
     "ShowDebug:bool ShowFocalPoint:bool DrawTraceLines:bool SynchronousOff:bool "
     "AutoPickupOff:bool SyncNavpoints:bool VisionFOV:float"},
    {SIDE_SERVER, ON_BOT, GB_INITED,
     "BotId:id HealthStart:int HealthFull:int HealthMax:int AdrenalineStart:int "
     "AdrenalineMax:int ShieldStrengthStart:int ShieldStrengthMax:int MaxMultiJump:int "
     "DamageScaling:float GroundSpeed:float WaterSpeed:float AirSpeed:float LadderSpeed:float "
     "AccelRate:float JumpZ:float MultiJumpBoost:int MaxFallSpeed:float DodgeSpeedFactor:float "
     "DodgeSpeedZ:float AirControl:float"},
    {SIDE_SERVER, ON_ALL, GB_BEG, "Time:float"},
    {SIDE_SERVER, ON_ALL, GB_END, "Time:float"},
    {SIDE_SERVER, ON_CONTROL, GB_ALIVE, "Time:float"},
    {SIDE_SERVER, ON_ALL, GB_PONG, "Time?:float"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_SLF,
     "Id:id BotId:id Vehicle?:bool Location:vector Rotation:rotator Velocity:vector Name:text "
     "Team:int Health?:int Weapon?:id Shooting?:bool Armor?:int SmallArmor?:int "
     "Adrenaline?:int Crouched?:bool Walking?:bool FloorLocation?:vector FloorNormal?:vector "
     "Combo?:id UDamageTime?:float PrimaryAmmo?:int SecondaryAmmo?:int AltFiring?:bool"},
    {SIDE_SERVER, ON_BOT, GB_UPD, "Loc:vector Rot:rotator Vel:vector"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_PLS, "Id:id Score:int Deaths:int"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_TES, "Id:int Team:int Score:int"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_PRJ,
     "Id:id ImpactTime:float Direction:vector Speed:float Velocity:vector Location:vector "
     "Origin:vector DamageRadius:float Type:text"},
    {SIDE_SERVER, ON_ALL, GB_FLG,
     "Id:id Team:int State:text Visible?:bool Location?:vector Holder?:id"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_BOM,
     "Id:id State:text Visible:bool Location?:vector Holder?:id"},
    {SIDE_SERVER, ON_OBSERVER, GB_DOM, "Id:id Location:vector Visible:bool Controller:int"},
    {SIDE_SERVER, ON_OBSERVER, GB_VEH,
     "Id:id Location:vector Rotation:rotator Velocity:vector Health:int Armor:int Driver:id "
     "Team:int TeamLocked:bool Type:text"},
    {SIDE_SERVER, ON_OBSERVER, GB_MYINV,
     "Id:id Type:text CurrentAmmo?:int CurrentAltAmmo?:int Amount?:int"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_ATR,
     "Id:text From:vector To:vector FastTrace:bool FloorCorrection:bool Result:bool "
     "HitNormal:vector HitLocation:vector TraceActors:bool HitId:id"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_HRN,
     "Source:id Type:text Rotation:rotator Distance?:float"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_HRP,
     "Source:id Type:text Rotation:rotator Distance?:float"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_SPW, ""},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_DIE,
     "Killer:id DamageType:text DeathString:text Flaming:bool CausedByWorld:bool "
     "DirectDamage:bool BulletHit:bool VehicleHit:bool WeaponName?:text"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_KIL,
     "Id:id KilledPawn:id Killer:id DamageType?:text DeathString?:text Flaming?:bool "
     "CausedByWorld?:bool DirectDamage?:bool BulletHit?:bool VehicleHit?:bool WeaponName?:text"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_DAM,
     "Damage:int DamageType:text Flaming:bool CausedByWorld:bool DirectDamage:bool "
     "BulletHit:bool VehicleHit:bool WeaponName?:text Instigator?:id"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_HIT,
     "Id:id Damage:int DamageType:text WeaponName:text Flaming:bool DirectDamage:bool "
     "BulletHit:bool VehicleHit:bool"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_IPK,
     "Id:id InventoryId:id Location:vector Amount:int Dropped:bool Type:text AmountSec?:int"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_AIN,
     "Id:id Type:text PickupType:text Sniping?:bool Melee?:bool PrimaryInitialAmmo?:int "
     "MaxPrimaryAmmo?:int SecondaryInitialAmmo?:int MaxSecondaryAmmo?:int"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_CWP,
     "Id:id PrimaryAmmo:int SecondaryAmmo:int Type:text"},
    {SIDE_SERVER, ON_BOT, GB_WUP, "Id:id PrimaryAmmo:int InventoryType:text SecondaryAmmo?:int"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_THROWN, "Id?:id"},
    {SIDE_SERVER, ON_BOT, GB_LIN, "Id:id"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_WAL, "Id:id Normal:vector Location:vector"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_BMP, "Id:id Location:vector"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_FAL, "Fell:bool Location:vector"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_LAND, "HitNormal:vector"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_TCH, "Id:id Location:vector Rotation:rotator"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_TRG, "Actor:id EventInstigator:id"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_ZCB, "Id:id"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_VCH,
     "Id:id ZoneVelocity:vector ZoneGravity:vector GroundFriction:float FluidFriction:float "
     "TerminalVelocity:float WaterVolume:bool PainCausing:bool Destructive:bool "
     "DamagePerSec:float DamageType:text NoInventory:bool MoveProjectiles:bool "
     "NeutralZone:bool"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_VMS, "Id:id Name:text ControlServer:bool Text:text"},
    {SIDE_SERVER, ON_BOT | ON_OBSERVER, GB_VMT, "Id:id Name:text ControlServer:bool Text:text"},
    {SIDE_SERVER, ON_ALL, GB_CTRLMSG,
     "Type:text PS1?:text PS2?:text PS3?:text PI1?:int PI2?:int PI3?:int PF1?:float PF2?:float "
     "PF3?:float PB1?:bool PB2?:bool PB3?:bool"},
    {SIDE_SERVER, ON_OBSERVER, GB_ADG, "Amount:int"},
    {SIDE_SERVER, ON_OBSERVER, GB_COMBO, "Type:text"},
    {SIDE_SERVER, ON_OBSERVER, GB_JUMP, "DoubleJump:bool"},
    {SIDE_SERVER, ON_OBSERVER, GB_SHOOT, "Alt:bool"},
    {SIDE_SERVER, ON_OBSERVER, GB_STOPSHOOT, "Alt:bool"},
    {SIDE_SERVER, ON_ALL, GB_JOIN, "Id:id Name:text"},
    {SIDE_SERVER, ON_ALL, GB_LEFT, "Id:id Name:text"},
    {SIDE_SERVER, ON_ALL, GB_GAMERESTART, "Started?:bool Finished?:bool"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_MAPCHANGE, "MapName:text"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_TEAMCHANGE, "Id?:id Success:bool DesiredTeam:int"},
    {SIDE_SERVER, ON_BOT, GB_SPTH, "MessageId:text"},
    {SIDE_SERVER, ON_BOT, GB_IPTH, "RouteId:id Location:vector"},
    {SIDE_SERVER, ON_BOT, GB_EPTH, ""},
    {SIDE_SERVER, ON_BOT, GB_RCH, "Id:text Reachable:bool From:vector To?:vector"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_FTR, "Id:text From:vector To:vector Result:bool"},
    {SIDE_SERVER, ON_BOT | ON_CONTROL, GB_TRC,
     "Id:text From:vector To:vector Result:bool HitId:id HitLocation:vector HitNormal:vector"},
    {SIDE_SERVER, ON_CONTROL, GB_SMAP, ""},
    {SIDE_SERVER, ON_CONTROL, GB_EMAP, ""},
    {SIDE_SERVER, ON_CONTROL, GB_IMAP, "Name:text"},
    {SIDE_SERVER, ON_BOT, GB_ENTERED, "Id:id Type:text Location:vector"},
    {SIDE_SERVER, ON_BOT, GB_LOCKED, "Id:id Type:text Location:vector"},
    {SIDE_SERVER, ON_BOT, GB_USED, "Success:bool Reason?:text"},
    {SIDE_SERVER, ON_BOT, GB_DOK, "Id:text"},
    {SIDE_SERVER, ON_BOT, GB_DFAIL, "Id:text"},
    {SIDE_SERVER, ON_BOT, GB_PLI, "Id:id Key:int DialogId?:text"},
    {SIDE_SERVER, ON_BOT, GB_SOAKED, "Problem:text"},
    {SIDE_SERVER, ON_CONTROL | ON_OBSERVER, GB_KEYEVENT,
     "PlayerId:id PlayerName:text Key:text Action:text ViewTarget?:id"},
    {SIDE_SERVER, ON_CONTROL, GB_SEL,
     "PlayerId:id PlayerName:text ObjectId:id ObjectLocation?:vector ObjectHitLocation?:vector"},
    {SIDE_CLIENT, ON_ALL, GB_READY, ""},
    {SIDE_CLIENT, ON_ALL, GB_PING, ""},
    {SIDE_CLIENT, ON_ALL, GB_QUIT, ""},
    {SIDE_CLIENT, ON_ALL, GB_GETNAVS, ""},
    {SIDE_CLIENT, ON_ALL, GB_GETINVS, ""},
    {SIDE_CLIENT, ON_ALL, GB_PASSWORD, "Password?:text"},
    {SIDE_CLIENT, ON_BOT, GB_INIT,
     "Name?:text Skin?:text ClassName?:text Team?:int DesiredSkill?:float "
     "DesiredAccuracy?:float ShouldLeadTarget?:bool ManualSpawn?:bool AutoPickupOff?:bool "
     "Jmx?:text AutoTrace?:bool Location?:vector Rotation?:rotator"},
    {SIDE_CLIENT, ON_OBSERVER, GB_INIT, "Id?:id Name?:text"},
    {SIDE_CLIENT, ON_BOT, GB_CONF,
     "Name?:text AutoTrace?:bool DrawTraceLines?:bool ManualSpawn?:bool ShowFocalPoint?:bool "
     "ShowDebug?:bool SpeedMultiplier?:float RotationRate?:rotator Invulnerable?:bool "
     "VisionTime?:float SynchronousOff?:bool SyncNavPointsOff?:bool AutoPickupOff?:bool"},
    {SIDE_CLIENT, ON_CONTROL, GB_CONF,
     "Id?:id Name?:text AutoTrace?:bool DrawTraceLines?:bool ManualSpawn?:bool "
     "ShowFocalPoint?:bool ShowDebug?:bool SpeedMultiplier?:float RotationRate?:rotator "
     "Invulnerable?:bool VisionTime?:float SynchronousOff?:bool SyncNavPointsOff?:bool "
     "AutoPickupOff?:bool"},
    {SIDE_CLIENT, ON_OBSERVER, GB_CONF,
     "UpdateTime?:float Update?:float Game?:bool Self?:bool See?:bool Special?:bool All?:bool "
     "Async?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_CMOVE, ""},
    {SIDE_CLIENT, ON_BOT, GB_DISCONNECT, ""},
    {SIDE_CLIENT, ON_BOT, GB_INCH, ""},
    {SIDE_CLIENT, ON_BOT, GB_LEAVE, ""},
    {SIDE_CLIENT, ON_BOT, GB_STOP, ""},
    {SIDE_CLIENT, ON_BOT, GB_STOPSHOOT, ""},
    {SIDE_CLIENT, ON_BOT, GB_TEST, ""},
    {SIDE_CLIENT, ON_BOT, GB_THROW, ""},
    {SIDE_CLIENT, ON_BOT, GB_USE, ""},
    {SIDE_CLIENT, ON_BOT | ON_CONTROL, GB_STOPREC, ""},
    {SIDE_CLIENT, ON_BOT, GB_ACT, "Name:text"},
    {SIDE_CLIENT, ON_BOT, GB_ADDINV, "Type:text"},
    {SIDE_CLIENT, ON_CONTROL, GB_ADDINV, "Id?:id Type:text"},
    {SIDE_CLIENT, ON_BOT, GB_ADDRAY,
     "Id?:text Direction?:vector Length?:float FastTrace?:bool TraceActors?:bool "
     "FloorCorrection?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_REMOVERAY, "Id?:text"},
    {SIDE_CLIENT, ON_BOT, GB_CHANGETEAM, "Team?:int"},
    {SIDE_CLIENT, ON_CONTROL, GB_CHANGETEAM, "Id?:id Team?:int"},
    {SIDE_CLIENT, ON_BOT, GB_CHANGEWEAPON, "Id:id"},
    {SIDE_CLIENT, ON_BOT, GB_ENTER, "Id:id"},
    {SIDE_CLIENT, ON_BOT, GB_PICK, "Id:id"},
    {SIDE_CLIENT, ON_BOT, GB_CHATTR, "Health?:int Adrenaline?:int"},
    {SIDE_CLIENT, ON_CONTROL, GB_CHATRR, "Id?:id Health?:int Adrenaline?:int"},
    {SIDE_CLIENT, ON_BOT, GB_CHECKREACH, "Id?:text Target?:id Location?:vector"},
    {SIDE_CLIENT, ON_BOT, GB_GETPATH, "Id?:text Target?:id Location?:vector"},
    {SIDE_CLIENT, ON_BOT, GB_COMBO, "Type:text"},
    {SIDE_CLIENT, ON_BOT, GB_GETITC, "Type?:text"},
    {SIDE_CLIENT, ON_OBSERVER, GB_GETITC, ""},
    {SIDE_CLIENT, ON_OBSERVER, GB_DISC, ""},
    {SIDE_CLIENT, ON_OBSERVER, GB_GAME, ""},
    {SIDE_CLIENT, ON_OBSERVER, GB_SELF, ""},
    {SIDE_CLIENT, ON_OBSERVER, GB_SEE, ""},
    {SIDE_CLIENT, ON_OBSERVER, GB_SPECIAL, ""},
    {SIDE_CLIENT, ON_OBSERVER, GB_ALL, ""},
    {SIDE_CLIENT, ON_BOT, GB_DIALOG,
     "Id?:id DialogId?:text Text?:text Option0?:text Option1?:text Option2?:text Option3?:text "
     "Option4?:text Option5?:text Option6?:text Option7?:text Option8?:text Option9?:text"},
    {SIDE_CLIENT, ON_BOT, GB_DODGE, "Direction:vector Double?:bool Wall?:bool FocusPoint?:vector"},
    {SIDE_CLIENT, ON_BOT, GB_DRIVETO, "Target:id"},
    {SIDE_CLIENT, ON_BOT | ON_CONTROL, GB_FTRACE, "Id?:text From?:vector To?:vector"},
    {SIDE_CLIENT, ON_BOT | ON_CONTROL, GB_TRACE,
     "Id?:text From?:vector To?:vector TraceActors?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_GIVEINV, "Target?:id ItemId?:id"},
    {SIDE_CLIENT, ON_BOT, GB_JUMP, "DoubleJump?:bool Delay?:float Force?:float"},
    {SIDE_CLIENT, ON_BOT, GB_MESSAGE,
     "Id?:id Text:text Global?:bool FadeOut?:float TeamIndex?:int"},
    {SIDE_CLIENT, ON_CONTROL, GB_MESSAGE, "Id?:id Text:text Global?:bool TeamIndex?:int"},
    {SIDE_CLIENT, ON_BOT, GB_MOVE,
     "FirstLocation:vector SecondLocation?:vector FocusTarget?:id FocusLocation?:vector"},
    {SIDE_CLIENT, ON_BOT | ON_CONTROL, GB_PAUSE, "PauseBots?:bool PauseAll?:bool"},
    {SIDE_CLIENT, ON_BOT | ON_CONTROL, GB_REC, "FileName?:text"},
    {SIDE_CLIENT, ON_BOT, GB_RESPAWN, "StartLocation?:vector StartRotation?:rotator"},
    {SIDE_CLIENT, ON_CONTROL, GB_RESPAWN, "Id?:id StartLocation?:vector StartRotation?:rotator"},
    {SIDE_CLIENT, ON_BOT, GB_ROTATE, "Axis?:text Amount:int"},
    {SIDE_CLIENT, ON_BOT, GB_SENDCTRLMSG,
     "Type?:text PS1?:text PS2?:text PS3?:text PI1?:int PI2?:int PI3?:int PF1?:float "
     "PF2?:float PF3?:float PB1?:bool PB2?:bool PB3?:bool"},
    {SIDE_CLIENT, ON_CONTROL, GB_SENDCTRLMSG,
     "SendAll?:bool BotId?:id Type?:text PS1?:text PS2?:text PS3?:text PI1?:int PI2?:int "
     "PI3?:int PF1?:float PF2?:float PF3?:float PB1?:bool PB2?:bool PB3?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_SETCROUCH, "Crouch?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_SETNAME, "Name:text"},
    {SIDE_CLIENT, ON_BOT, GB_SETROUTE,
     "Erase?:bool P0?:vector P1?:vector P2?:vector P3?:vector P4?:vector P5?:vector P6?:vector "
     "P7?:vector P8?:vector P9?:vector P10?:vector P11?:vector P12?:vector P13?:vector "
     "P14?:vector P15?:vector P16?:vector P17?:vector P18?:vector P19?:vector P20?:vector "
     "P21?:vector P22?:vector P23?:vector P24?:vector P25?:vector P26?:vector P27?:vector "
     "P28?:vector P29?:vector P30?:vector P31?:vector"},
    {SIDE_CLIENT, ON_BOT, GB_SETSKIN, "Skin?:text"},
    {SIDE_CLIENT, ON_BOT, GB_SETWALK, "Walk?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_SHOOT, "Target?:id Location?:vector Alt?:bool"},
    {SIDE_CLIENT, ON_BOT, GB_SPEECH, "Text?:text"},
    {SIDE_CLIENT, ON_BOT, GB_TURNTO, "Target?:id Rotation?:rotator Location?:vector"},
    {SIDE_CLIENT, ON_CONTROL, GB_ADDBOT,
     "Name?:text StartLocation?:vector StartRotation?:rotator Skill?:float Team?:int"},
    {SIDE_CLIENT, ON_CONTROL, GB_CHANGEMAP, "MapName:text"},
    {SIDE_CLIENT, ON_CONTROL, GB_CLEAR, ""},
    {SIDE_CLIENT, ON_CONTROL, GB_ENDPLRS, ""},
    {SIDE_CLIENT, ON_CONTROL, GB_GETMAPS, ""},
    {SIDE_CLIENT, ON_CONTROL | ON_OBSERVER, GB_GETPLRS, ""},
    {SIDE_CLIENT, ON_CONTROL, GB_CONFGAME,
     "Restart?:bool WeaponStay?:bool WeaponThrowing?:bool GoalScore?:int TimeLimit?:int "
     "MaxLives?:int GameMessage?:text GameMessageTime?:float"},
    {SIDE_CLIENT, ON_CONTROL, GB_CONSOLE, "Command?:text Id?:id"},
    {SIDE_CLIENT, ON_CONTROL, GB_DRAWLINES, "Vectors?:text Color?:vector ClearAll?:bool"},
    {SIDE_CLIENT, ON_CONTROL, GB_KICK, "Id:id"},
    {SIDE_CLIENT, ON_CONTROL, GB_KILL, "Id:id"},
    {SIDE_CLIENT, ON_CONTROL, GB_SETGAMESPEED, "Speed:float"},
    {SIDE_CLIENT, ON_CONTROL, GB_SETLOCK, "BotServer?:bool ControlServer?:bool"},
    {SIDE_CLIENT, ON_CONTROL, GB_SETPASS, "Password?:text"},
    {SIDE_CLIENT, ON_CONTROL, GB_SPAWNACTOR, "Location?:vector Rotation?:rotator Type?:text"},
    {SIDE_CLIENT, ON_CONTROL, GB_STARTPLRS, "Humans?:bool GBBots?:bool UnrealBots?:bool"},
};
/* clang-format on */

static const struct vocabulary_entry *first_entries[SIDE_COUNT][GB_TYPE_COUNT];

__attribute__((constructor)) static void find_first_entries(void)
{
    for (size_t i = COUNT_OF(entries); i-- > 0;)
        first_entries[entries[i].side][entries[i].type] = &entries[i];
}

const struct vocabulary_entry *vocabulary_find(enum side side, enum message_type type,
                                               unsigned int connections)
{
    for (const struct vocabulary_entry *entry = first_entries[side][type];
         entry != NULL && entry < entries + COUNT_OF(entries) && entry->type == type; entry++)
        if (entry->connections & connections)
            return entry;
    return NULL;
}

static enum value_kind kind_named(struct span word)
{
    static const struct span names[] = {
        [VALUE_TEXT] = {"text", 4},       [VALUE_ID] = {"id", 2},
        [VALUE_BOOL] = {"bool", 4},       [VALUE_INT] = {"int", 3},
        [VALUE_FLOAT] = {"float", 5},     [VALUE_VECTOR] = {"vector", 6},
        [VALUE_ROTATOR] = {"rotator", 7},
    };
    size_t kind = COUNT_OF(names) - 1;

    while (kind > VALUE_TEXT && !span_equal(names[kind], word))
        kind--;
    return (enum value_kind)kind;
}

static bool take_attribute(struct span *rest, struct known_attribute *attribute)
{
    struct span word;

    span_cut(rest, ' ', &word);
    if (!span_cut(&word, ':', &attribute->name))
        return false;
    attribute->is_optional = attribute->name.data[attribute->name.size - 1] == '?';
    attribute->name.size -= attribute->is_optional;
    attribute->kind = kind_named(word);
    return true;
}

/* Not on the heap, which the SQL extension would leak each time it is unloaded. */
static struct known_attribute all_attributes[1024];
static struct known_attributes parsed[COUNT_OF(entries)];

__attribute__((constructor)) static void parse_attributes(void)
{
    size_t count = 0;

    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        struct span rest = span_of(entries[i].attributes);

        parsed[i].items = &all_attributes[count];
        for (; take_attribute(&rest, &all_attributes[count]); parsed[i].count++)
            if (++count == COUNT_OF(all_attributes))
                abort();
    }
}

const struct known_attributes *vocabulary_attributes(const struct vocabulary_entry *entry)
{
    return &parsed[entry - entries];
}

bool vocabulary_find_attribute(const struct vocabulary_entry *entry, struct span name,
                               struct known_attribute *attribute)
{
    const struct known_attributes *const known = vocabulary_attributes(entry);

    for (size_t i = 0; i < known->count; i++) {
        if (span_equal_nocase(known->items[i].name, name)) {
            *attribute = known->items[i];
            return true;
        }
    }
    return false;
}

bool vocabulary_is_notice(struct span line)
{
    return span_equal(line, SPAN("LOST CHILD")) || span_equal(line, SPAN("UNKNOWN PLAYER")) ||
           span_equal(line, SPAN("ERROR"));
}
